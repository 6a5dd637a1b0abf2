import * as recipe from './recipe.js'

export const handleError = location.search === '?recipe' ? recipe.handleError : undefined
