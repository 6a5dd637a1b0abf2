export { default } from '../../../crashes/page.js'
