// Which words the user has entered in the page, so that they can be taken out of reports. A word that the
// page used before it was entered is the app's own. The words are held in memory alone.
//
// A term is a word, or two words that stand side by side. Words such as `12` and `Li` are too short
// to count alone, and count as part of a pair.
import { routeOf } from './page.js'
import { shared } from './shared.js'
import { safely } from './util.js'
import { wordsOf } from './words.js'

const maxTerms = 50_000

/** Bounds the time that reading one line, or the page's own text, can take. */
const maxTextLength = 20_000

/** What each field held when it was last read. */
const values = new WeakMap<object, string>()

/**
 * The word that the last keystroke added. It gives way to the next, unless the page has had a use for it by
 * then.
 */
let unfinished: string | undefined

const termsOf = (text: string): string[] =>
  wordsOf(text.slice(0, maxTextLength)).flatMap(({ folded }, index, words) =>
    index ? [`${words[index - 1]?.folded as string} ${folded}`, folded] : folded,
  )

const isNew = (term: string): boolean => !shared().own.has(term) && !shared().entered.has(term)

const addOwn = (text: string): void => {
  const { own } = shared()
  for (const term of termsOf(text)) if (isNew(term) && own.size < maxTerms) own.add(term)
}

const addEntered = (terms: string[], isFromField: boolean): void => {
  const { own, entered } = shared()
  for (const term of terms) if (!own.has(term)) entered.set(term, entered.get(term) || isFromField)
  for (const [oldest] of entered) {
    if (entered.size <= maxTerms) break
    entered.delete(oldest)
  }
}

/** Notes the content of a field or an editor. `value` is for a field that held it earlier. */
export const rememberField = (
  field: HTMLInputElement,
  value = field.value as string | number | undefined,
): void => {
  const text = String(value ?? field.innerText)
  const before = values.get(field)
  // What can only be chosen was written by the app.
  if (text === before || /checkbox|radio|select/.test(field.type)) return
  values.set(field, text)

  const oldLines = new Set(before?.split('\n'))
  const terms = text.split('\n').flatMap((line) => (oldLines.has(line) ? [] : termsOf(line)))
  const lastWord = terms.at(-1) ?? ''
  // Whoever types `cartography` has not entered `cart`. Pairs stay, since a text that is cut may end in half
  // a word.
  if (unfinished && lastWord.startsWith(unfinished)) shared().entered.delete(unfinished)
  unfinished = isNew(lastWord) ? lastWord : undefined
  addEntered(terms, true)
}

/** Notes what the page's fields hold now, which covers those that were filled without an event. */
const readFields = (selector = 'input,textarea', except?: Element): void =>
  safely(() => {
    for (const field of document.querySelectorAll<HTMLInputElement>(selector)) {
      if (field !== except && (field.isContentEditable || field.value !== field.defaultValue))
        rememberField(field)
    }
  })

/** Rich editors write to the page themselves, and may fire no input event. */
const fieldsAndEditors = 'input,textarea,[contenteditable]'

/**
 * Notes the words that the page shows as its own. It is called just before the page can repeat what is being
 * entered.
 */
const readPage = (typedIn?: Element): void => {
  // An editor's text is part of the page's, so it must be known as entered first.
  readFields(fieldsAndEditors, typedIn)
  addOwn(document.documentElement.innerText)
}

/** Notes a keystroke as it happens, before the app has seen it. */
export const rememberInput = (field: HTMLInputElement): void => {
  // An editor has put the keystroke into the page's text already.
  if (!values.get(field) && !field.isContentEditable) readPage(field)
  rememberField(field)
}

/**
 * Notes the words of a path or a selector that the app is using now. Those that were entered before stay the
 * user's.
 */
export const rememberAppWords = (text: string): void => {
  readFields()
  unfinished = undefined
  addOwn(text)
}

/**
 * Notes a page's URL. Its path is the app's own, and the values of its query and of a hash router's were
 * entered. `isBeforeRender` says that the page does not show them yet.
 */
export const rememberUrl = (href: string, isBeforeRender?: boolean): void => {
  rememberAppWords(location.host + routeOf(href))
  // A path, as in `?next=/cart`, is the app's own.
  const terms = [...new URLSearchParams(href.replace(/[?#]/g, '&')).values()].flatMap((value) =>
    value.startsWith('/') ? [] : termsOf(value),
  )
  if (isBeforeRender && terms.some(isNew)) readPage()
  addEntered(terms, false)
}

/** Notes all that the page holds now. */
export const rememberPage = (): void => {
  readFields(fieldsAndEditors)
  safely(() => rememberUrl(location.href))
}
