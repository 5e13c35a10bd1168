// Reads a URL again and again with fetch, and prints the responses a second.
const [url, seconds] = process.argv.slice(2);
const read = async () => (await fetch(url)).arrayBuffer();
for (let warmUp = 0; warmUp < 500; warmUp++) await read();
let responses = 0;
for (const end = performance.now() + seconds * 1000; performance.now() < end; responses++) await read();
console.log(responses / seconds);
