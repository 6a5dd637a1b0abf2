import { readFileSync } from 'node:fs'

/** The cases that the service's scrubber is tested on. */
export const scrubCases = readFileSync(new URL('../../../scrub/testdata/cases.jsonl', import.meta.url), 'utf8')
  .replaceAll('{{}}', '')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))
