import { readFileSync } from 'node:fs'

const readme = readFileSync(new URL('../../README.md', import.meta.url), 'utf8')

/** What a user pastes: the README's first html block, with more attributes on its tag if given. */
export const snippet = (attributes = '') =>
  /^```html\n([^]*?)^```/m.exec(readme)[1].replace('<script', (tag) => `${tag} ${attributes}`.trim())
