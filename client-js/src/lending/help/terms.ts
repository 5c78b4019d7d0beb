// Turns text into the terms that are searched, in the language of the page.

import { importAnew } from "../../base/imports.ts";

type Stemmer = () => Promise<{ stemmer(word: string): string }>;
type StopWords = () => Promise<{ stopwords: string[] }>;

const LANGUAGES = new Map<string, [StopWords, Stemmer]>([
  ["de", [() => import("@orama/stopwords/german"), () => import("@orama/stemmers/german")]],
  ["en", [() => import("@orama/stopwords/english"), () => import("stemmer")]],
  ["es", [() => import("@orama/stopwords/spanish"), () => import("@orama/stemmers/spanish")]],
  ["fr", [() => import("@orama/stopwords/french"), () => import("@orama/stemmers/french")]],
  ["it", [() => import("@orama/stopwords/italian"), () => import("@orama/stemmers/italian")]],
  ["pt", [() => import("@orama/stopwords/portuguese"), () => import("@orama/stemmers/portuguese")]],
]);

/** People ask with these, and the lists above lack them. */
const ASKING = new Map([
  ["de", "bitte brauche geht gibt möchte"],
  ["en", "get just know let like need please possible really someone something tell want way"],
  ["es", "cómo dónde favor hago necesito puede puedo quiero"],
  ["fr", "comment faire où peut peux puis veux voudrais"],
  ["it", "fare favore posso può voglio vorrei"],
  ["pt", "faço favor onde pode posso preciso quero"],
]);
/** The same, in languages whose words no other could be taken for. */
const ALWAYS_ASKING =
  "如何 怎么 怎样 什么 哪里 在哪 可以 请问 我 我的 想 要 能 吗 呢 的 了 是 在 把 方法 私 何 教 어떻게 어디서 하나요 있나요 방법";

const WORD = /[\p{L}\p{N}\p{M}]+(?:['-]\p{L}+)?/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
/** In Japanese these are endings and particles. */
const HIRAGANA = /\p{sc=Hiragana}+/gu;
/** Words in these scripts join with no sign of it, so each pair of characters is a term. A Korean one ends in a particle. */
const PAIRED = /^(?:\p{sc=Han}{3,}$|\p{sc=Hangul}{2,}(?=\p{sc=Hangul}$))/u;
const LONGEST_WORD = 40;
/** With no stemmer, words that start with the same so many letters are taken for one. */
const STEM_LETTERS = 6;

export type Terms = (text: string) => string[];

async function stopWordsOf(code: string): Promise<string[]> {
  const listed = await LANGUAGES.get(code)?.[0]().catch(importAnew);
  return [...(listed?.stopwords ?? []), ...(ASKING.get(code)?.split(" ") ?? [])];
}

/** `language` is a tag such as `pt-BR`. */
export async function termsIn(language: string): Promise<Terms> {
  const code = language.toLowerCase().split(/[-_]/)[0] || "en";
  // Help is often in English where the app is not.
  const [stems, own, english] = await Promise.all([
    LANGUAGES.get(code)?.[1]().catch(importAnew),
    stopWordsOf(code),
    stopWordsOf("en"),
  ]);
  const stopWords = new Set([...own, ...english, ...ALWAYS_ASKING.split(" ")]);
  const stem = stems?.stemmer ?? ((word: string): string => word.slice(0, STEM_LETTERS));
  const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
  const known = new Map<string, string[]>();

  function termsOf(word: string): string[] {
    if (stopWords.has(word) || word.length > LONGEST_WORD) return [];
    if (word.includes("'")) return word.split("'").flatMap((part) => (part.length > 2 ? termsOf(part) : []));
    if (word.includes("-")) return [...word.split("-"), word.replace("-", "")].flatMap(termsOf);
    const [paired] = PAIRED.exec(word) ?? [];
    if (paired) return [...paired].flatMap((one, at, all) => (at > 0 ? all[at - 1] + one : []));
    if (UNSPACED.test(word)) return word.split(HIRAGANA).filter((part) => part && !stopWords.has(part));
    // People leave accents out.
    const term = stem(word)
      .normalize("NFD")
      .replace(/[\u0300-\u036f]/g, "");
    return /^\D$/.test(word) ? [] : [term];
  }

  return (text) =>
    (text.normalize("NFKC").toLowerCase().replaceAll("’", "'").match(WORD) ?? [])
      .flatMap((run) =>
        UNSPACED.test(run) ? Array.from(segmenter.segment(run), ({ segment }) => segment) : run,
      )
      .flatMap((word) => known.get(word) ?? known.set(word, termsOf(word)).get(word) ?? []);
}
