/** Chips and headings are meant to be clicked again and again. */
const ONCE_ONLY = ":is(button, a, [role=option]):not([aria-pressed], th *)";

/** A double click's second click would repeat the first, or land on whatever the first has put there. */
export function ignoreSecondClicks(): void {
  const ignore = (event: MouseEvent): void => {
    if (event.detail < 2 || !(event.target as Element).closest(ONCE_ONLY)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", ignore, true);
}
