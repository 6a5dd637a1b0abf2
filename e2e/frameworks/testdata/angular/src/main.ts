import type {} from '@clienterrors/browser'
import { Component, inject, Injectable, provideAppInitializer, provideBrowserGlobalErrorListeners } from '@angular/core'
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

@Injectable({ providedIn: 'root' })
class AuthService {
  token = location.hash.slice(1)
  getToken = () => this.token
}

const recipe = [
  // recipe: Angular
]
const providers = [provideBrowserGlobalErrorListeners(), provideRouter(routes), location.search === '?recipe' ? recipe : []]
bootstrapApplication(App, { providers }).catch(console.error)
