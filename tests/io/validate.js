// Prints a line for each error that the Khronos validator finds in the files named.
const fs = require('fs');
const validator = require('gltf-validator');

(async () => {
    for (const path of process.argv.slice(2)) {
        const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(path)));
        // An image that was missing keeps its URI, which the validator is given no way to follow.
        const isError = (message) => message.severity === 0 && message.code !== 'IO_ERROR';
        for (const issue of report.issues.messages.filter(isError)) {
            console.log(`${path}: ${issue.pointer}: ${issue.message}`);
        }
    }
})();
