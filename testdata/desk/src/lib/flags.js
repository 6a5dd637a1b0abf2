export function flags(search) {
  const on = new URLSearchParams(search).getAll('flag')
  return Object.fromEntries(on.map((name) => [name.toLowerCase(), !name.startsWith('-')]))
}
