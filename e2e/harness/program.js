import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

/** Where Debian puts WebKitGTK's MiniBrowser. */
const webKitDirs = ['x86_64', 'aarch64'].map((machine) => `/usr/lib/${machine}-linux-gnu/webkit2gtk-4.1`)

/** The program that an environment variable names, or else the first of these names that is installed. */
export function findProgram(variable, ...names) {
  const dirs = [...process.env.PATH.split(delimiter), '/usr/sbin', ...webKitDirs]
  const program = process.env[variable] ?? names.flatMap((name) => dirs.map((dir) => join(dir, name))).find(existsSync)
  if (!program) throw new Error(`no ${names[0]} on PATH: install it, or set ${variable}`)
  return program
}
