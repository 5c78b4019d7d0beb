// The parts that work the page beside `press`. Each is called once, when the reader loads.

import type { Feature } from "../lending/feature.ts";
import { lendForms } from "./forms/index.ts";
import type { LentPage } from "./lent-page.ts";
import { lendPointer } from "./point/index.ts";

// biome-ignore lint/suspicious/noConfusingVoidType: a part that only lends returns nothing
export const PARTS: ((page: LentPage) => Feature | void)[] = [lendForms, lendPointer];
