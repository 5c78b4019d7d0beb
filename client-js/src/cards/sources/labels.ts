export const SOURCE_LABELS: { sourcesFound: string } = { sourcesFound: "Found in the help" };
