// Names an element by what the app's code calls it, and never by text that may be a user's.

const testId = /^data-(test|cy$)/

/** An element with more classes than this is styled by utility classes, which name nothing. */
const maxNamingClasses = 3

/**
 * What a tool has made, such as React's ids `:r5:` and `_r_5_`, or Tailwind's `hover:underline` and `px-4`.
 */
const generated = /:|_r_|-\d/

/**
 * An element's test id, or else its id and classes, and its name if it is a form's control. A custom
 * element's `name` may be a person's.
 */
const nameOf = (element: Element): string => {
  const { classList, attributes } = element
  // In a form, a field named `id` hides the property.
  const id = element.getAttribute('id')
  const find = (pattern: RegExp) => [...attributes].find(({ name }) => pattern.test(name))
  const naming = find(testId) ?? (element.matches('input,textarea,select,button') && find(/^name$/))
  const areUtilities = classList.length > maxNamingClasses || generated.test(classList.value)
  const classes = areUtilities ? [] : [...classList].slice(0, 2)
  const idAndClasses = [id && !generated.test(id) ? `#${id}` : '', ...classes].join('.')
  return idAndClasses + (naming ? `[${naming.name}=${naming.value}]` : '')
}

/**
 * The control that an event was aimed at, such as `button#pay.primary` or `input[name=city]`.
 * One with no name is placed within the nearest element that has one: `form#address button:nth-child(2)`.
 */
export const selectorOf = (target: Element): string => {
  const control = target.closest('a,button') ?? target
  const name = nameOf(control)
  const parent = control.parentElement
  if (name || !parent) return control.localName + name
  const container = parent.closest('[id],[data-testid]') ?? parent
  const position = [...parent.children].indexOf(control) + 1
  return `${container.localName}${nameOf(container)} ${control.localName}:nth-child(${position})`
}
