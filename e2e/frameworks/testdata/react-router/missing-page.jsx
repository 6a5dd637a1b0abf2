export const Component = () => <p>Never shown</p>
export default Component
