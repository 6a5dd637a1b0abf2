const tasks = {
  throw(name) {
    throw new RangeError(`Cannot index ${name}`)
  },
  async reject(name) {
    throw new RangeError(`Cannot index ${name}`)
  },
}

onmessage = ({ data }) => {
  postMessage('started')
  tasks[data.task](data.name)
}
