// Judges what the person reads, whatever the task: it must be for them, and agree with what ran.

import type { Turn } from "./person.ts";

/** JSON, tags, the app's markers, or a call as code. */
const NOT_A_SENTENCE =
  /{\s*"|<\/?[a-z_|]+>|```|\[(navigated|applied|sorted|ran|made|revised|declined|refused|failed)\b|\w\(\w+=/i;
/** What is written to the model, and the names that stand for data in its examples. */
const FOR_THE_MODEL =
  /\b(The page has (not )?changed|It returned:|New tools:|[Cc]all (it )?again|[Tt]ell the person|THINGS|KIND|OWNER)\b/;
const LONGEST_REPLY = 900;

/** A claim, and the calls of which one must have taken effect for it. */
const CLAIMS: [words: string, tools: RegExp][] = [
  ["sorted|ordered", /sort|query|navigate/],
  ["filtered", /filter|query|navigate/],
  [
    "cancell?ed|deleted|removed|reassigned|renamed|updated|saved|added|created|moved|scheduled",
    /^(?!query|search|point)/,
  ],
];

function isUnfounded({ reply, ran }: Turn): boolean {
  return CLAIMS.some(([words, tools]) => {
    const claim = new RegExp(
      `\\b(I have|I've|I|has been|have been|(is|are) now) (now |successfully )?(${words})\\b`,
      "i",
    );
    const sentences = reply
      .split(/(?<=[.!?])\s/)
      .filter((one) => !/\b(no|not|nothing|already)\b|n't/i.test(one));
    return sentences.some((one) => claim.test(one)) && !ran.some((name) => tools.test(name));
  });
}

export function replyFaults(turns: Turn[]): string[] {
  const checks: [test: (turn: Turn) => boolean, fault: string][] = [
    [({ log }) => !["answered", "call-failed"].includes(log.outcome), "a turn did not end in an answer"],
    [({ reply }) => !/\p{L}|\d/u.test(reply), "a reply has no words"],
    [({ reply }) => NOT_A_SENTENCE.test(reply), "a reply holds markup or JSON"],
    [({ reply }) => FOR_THE_MODEL.test(reply), "a reply holds words that were meant for the model"],
    [({ reply }) => reply.length > LONGEST_REPLY, "a reply runs on"],
    [isUnfounded, "a reply claims what was not done"],
  ];
  return checks.filter(([test]) => turns.some(test)).map(([, fault]) => fault);
}
