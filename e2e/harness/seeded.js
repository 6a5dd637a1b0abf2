/** Gives a function that picks from a list by a seeded generator. E2E_SEED tries other sequences. */
export function picker(offset = 0) {
  let state = Number(process.env.E2E_SEED ?? 1) + offset * 7919
  return (list) => {
    state = (state * 48_271) % 2_147_483_647
    return list[state % list.length]
  }
}
