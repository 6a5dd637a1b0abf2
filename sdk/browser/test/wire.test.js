import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { maxBreadcrumbs, maxStackChars } from '../dist/wire.js'

const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8')
const openapi = read('../../../openapi.yaml')
const types = read('../src/types.ts') + read('../src/wire.ts')

const report = /^ {4}AssistantClientErrorReportV1:\n(( {5}.*|)\n)+/m.exec(openapi)[0]
const namesIn = (text, pattern) => [...text.matchAll(pattern)].map(([, name]) => name).sort()
const interfaceOf = (name) => RegExp(`interface ${name} [^]*?^}`, 'm').exec(types)[0]

test("the SDK's report has the fields of openapi.yaml, and no others", () => {
  const declared = namesIn(['Details', 'Report', 'SentReport'].map(interfaceOf).join('\n'), /^ {2}(\w+)\??:/gm)
  assert.deepEqual([...new Set(declared)], namesIn(report, /^ {8}(\w+):/gm).filter((name) => name !== 'description'))
})

test("the SDK's limits and types of breadcrumb are those of openapi.yaml", () => {
  assert.match(report, RegExp(`^ {8}stack: .*maxLength: ${maxStackChars}\\b`, 'm'))
  assert.match(report, RegExp(`The newest ${maxBreadcrumbs} are stored`))
  assert.deepEqual(namesIn(interfaceOf('Breadcrumb'), /'(\w+)'/g), /enum: \[(.*?)]/.exec(report)[1].split(', ').sort())
})
