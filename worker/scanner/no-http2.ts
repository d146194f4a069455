// Takes the place of node:http2 in the bundle. undici loads it at once, which costs every scanner
// 6 ms, and the scanner offers only HTTP/1.1.
export const constants = {};
