import { type RefObject, useEffect, useState } from "react";
import { Words } from "../cards/labels.ts";
import { followLanguage } from "../cards/language.ts";

/** The labels, in the language at this element. */
export function useWords(element: RefObject<Element | null>, isNeeded = true): Words {
  const [words, setWords] = useState(() => new Words());
  useEffect(() => {
    const ending = new AbortController();
    if (element.current && isNeeded)
      followLanguage(element.current, (translation) => setWords(new Words({}, translation)), ending.signal);
    return () => ending.abort();
  }, [element, isNeeded]);
  return words;
}
