import { Component, inject, provideBrowserGlobalErrorListeners } from '@angular/core'
import { bootstrapApplication } from '@angular/platform-browser'
import { provideRouter, Router, RouterOutlet } from '@angular/router'

function crash(message: string): never {
  throw new Error(message)
}

@Component({
  template: `
    <button (click)="crash('handler crash')">handler</button>
    <button (click)="router.navigateByUrl('/broken')">router</button>
    <button (click)="isBroken = true">render</button>
    @if (isBroken) { {{ crash('render crash') }} }
  `,
})
class HomePage {
  router = inject(Router)
  isBroken = false
  crash = crash

  constructor() {
    setTimeout(() => crash('start crash'))
  }
}

@Component({ selector: 'app-root', imports: [RouterOutlet], template: '<router-outlet />' })
class App {}

const routes = [
  { path: '', component: HomePage },
  { path: 'broken', component: HomePage, canActivate: [() => crash('router crash')] },
]
bootstrapApplication(App, { providers: [provideBrowserGlobalErrorListeners(), provideRouter(routes)] }).catch(console.error)
