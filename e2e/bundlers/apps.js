// The small apps that the tests build. Each has one button, which crashes in cart.js.
import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { cart, modules } from './rig.js'

export const programs = {
  vite: join(modules, 'vite/bin/vite.js'),
  parcel: join(modules, 'parcel/lib/bin.js'),
  next: join(modules, 'next/dist/bin/next'),
}

/** An app with no framework. Its main.js starts with the given lines. */
export const plainApp = (start = '') => ({
  'index.html': '<body><script type="module" src="./src/main.js"></script></body>',
  'src/cart.js': cart,
  'src/main.js': `${start}
    import { Cart } from './cart.js'
    const button = document.body.appendChild(document.createElement('button'))
    button.append('Total')
    button.onclick = new Cart().total`,
})

/** The source of a script that builds the plain app with webpack. */
export const webpackBuild = (imports = '', plugins = '') => `
  import webpack from 'webpack'
  ${imports}
  const config = { mode: 'production', entry: './src/main.js', devtool: 'hidden-source-map', output: { filename: '[name].[contenthash].js' } }
  webpack({ ...config, plugins: [${plugins}] }, (error, stats) => {
    if (error || stats.hasErrors()) throw error ?? new Error(stats.toString())
  })`

/** Serves the plain app's dist folder, with a page for its script if the bundler wrote none. */
export async function servePlainApp(rig, t, dir) {
  const dist = join(dir, 'dist')
  const site = await rig.serve(t, dist)
  const files = await readdir(dist)
  if (files.includes('index.html')) return `${site.origin}/index.html`
  return site.serve('/', `<body><script type="module" src="/${files.find((name) => /^main.*\.js$/.test(name))}"></script></body>`)
}

/** A Next.js app. wrap is given the source of its configuration. */
export const nextApp = (wrap = (config) => `export default ${config}`) => ({
  'next.config.js': wrap(JSON.stringify({ productionBrowserSourceMaps: true, turbopack: { root: import.meta.dirname } })),
  'app/cart.js': cart,
  'app/layout.js': 'export default function Layout({ children }) { return <html><body>{children}</body></html> }',
  'app/page.js': `'use client'
    import { useEffect, useState } from 'react'
    import { Cart } from './cart.js'
    export default function Page() {
      const [hydrated, setHydrated] = useState(false)
      useEffect(() => setHydrated(true), [])
      return <button disabled={!hydrated} onClick={() => new Cart().total()}>Total</button>
    }`,
})

export async function serveNextApp(rig, t, dir) {
  const site = await rig.serve(t, join(dir, '.next/static'), '/_next/static/')
  return site.serve('/', await readFile(join(dir, '.next/server/app/index.html')))
}

export const angularApp = {
  'angular.json': JSON.stringify({
    version: 1,
    projects: {
      shop: {
        projectType: 'application',
        root: '',
        architect: {
          build: {
            builder: '@angular/build:application',
            options: {
              browser: 'src/main.ts',
              index: 'src/index.html',
              tsConfig: 'tsconfig.json',
              outputHashing: 'all',
              sourceMap: { scripts: true, hidden: true },
            },
          },
        },
      },
    },
  }),
  'tsconfig.json': JSON.stringify({
    compilerOptions: { strict: true, target: 'ES2022', module: 'preserve', skipLibCheck: true, types: [] },
    files: ['src/main.ts'],
  }),
  'src/index.html': '<!doctype html><html><head></head><body><app-shop></app-shop></body></html>',
  'src/cart.ts': cart,
  'src/main.ts': `
    import { Component, ErrorHandler, provideZonelessChangeDetection } from '@angular/core'
    import { bootstrapApplication } from '@angular/platform-browser'
    import { Cart } from './cart'
    @Component({ selector: 'app-shop', template: '<button (click)="cart.total()">Total</button>' })
    export class Shop { cart = new Cart() }
    void bootstrapApplication(Shop, {
      providers: [provideZonelessChangeDetection(), { provide: ErrorHandler, useValue: { handleError: (error: unknown) => reportError(error) } }],
    })`,
}
