export function load() {
  throw new Error('router crash')
}
