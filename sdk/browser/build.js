// Turns the compiled script.js into sdk.js, the bundle that the service embeds.
import { writeFile } from 'node:fs/promises'
import { gzipSync } from 'node:zlib'
import { build } from 'esbuild'
import { minify } from 'terser'

// The budget is 10,240 bytes. The service's gzip packs sdk.js some 35 bytes worse than Node's.
const limit = 10_200

const { outputFiles } = await build({
  entryPoints: ['dist/script.js'],
  bundle: true,
  format: 'esm',
  minify: true,
  write: false,
})
const { code } = await minify(outputFiles[0].text, {
  ecma: 2022,
  module: true,
  compress: {
    passes: 3,
    inline: 1,
    sequences: false,
    pure_getters: false,
    lhs_constants: false,
    unsafe: true,
    unsafe_arrows: true,
  },
  // The page may declare any charset.
  format: { ascii_only: true, wrap_func_args: false },
})
const script = `(()=>{${code}})()\n`

const size = gzipSync(script).length
console.log(`sdk.js: ${script.length} bytes, ${size} gzipped`)
if (size > limit) throw new Error(`sdk.js is over ${limit} bytes gzipped`)
await writeFile('sdk.js', script)
