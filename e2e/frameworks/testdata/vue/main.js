import { createApp } from 'vue'
import { createRouter, createWebHashHistory, RouterView } from 'vue-router'
import HomePage from './HomePage.vue'

const beforeEnter = () => {
  throw new Error('router crash')
}
const routes = [{ path: '/', component: HomePage }, { path: '/broken', component: HomePage, beforeEnter }]
const app = createApp(RouterView).use(createRouter({ history: createWebHashHistory(), routes }))
if (location.search === '?recipe') {
  // recipe: Vue
}
app.mount('#app')
