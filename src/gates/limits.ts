/** Past this many changed lines in one file, findings are matched by their line's text and number alone. */
export const maxDiffEdits = 5000
