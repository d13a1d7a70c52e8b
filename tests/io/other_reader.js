// glTF-Transform, as a reader and a compressor that share no code with pcz.
//     other_reader.js describe FILE     prints all that a file holds, with no indices in it
//     other_reader.js draco IN OUT ...  compresses each pair
const { NodeIO, Logger } = require('@gltf-transform/core');
const { ALL_EXTENSIONS, KHRDracoMeshCompression } = require('@gltf-transform/extensions');
const draco = require('draco3dgltf');
const fs = require('fs');

const STORAGE = new Set(['buffer', 'buffers', 'accessors', 'sparse', 'uri', 'generator']);
const UNORDERED = new Set(['nodes', 'meshes', 'cameras', 'channels', 'samplers']);

function describe(value, key, isListed) {
    if (typeof value === 'number') return Number(value.toPrecision(7));
    if (value === null || typeof value !== 'object') return value;
    if (value instanceof Uint8Array) return Buffer.from(value).toString('base64');
    if (value.getChild) return describe(value.getChild(), key, key === 'nodes');
    if (value.propertyType === 'Node' && !isListed) {
        return `${value.getName()} at ${describe(value.getWorldTranslation())}`;
    }
    if (value.propertyType === 'Accessor') {
        const elements = Array.from({ length: value.getCount() }, (_, i) => value.getElement(i, []));
        return [value.getComponentType(), value.getNormalized(), describe(elements)];
    }
    const members = Object.getOwnPropertySymbols(value).find((s) => s.description === 'attributes');
    if (members) return describe(value[members]);
    if (Array.isArray(value) || (value.values && !value.keys)) {
        const items = [...value.values()].map((item) => describe(item, key));
        return UNORDERED.has(key) ? items.map((item) => JSON.stringify(item)).sort() : items;
    }
    const keys = (value.keys ? value.keys() : Object.keys(value)).sort();
    return Object.fromEntries(
        keys
            .filter((name) => !STORAGE.has(name) && !name.startsWith('pcz_'))
            .map((name) => [name, describe(value.get ? value.get(name) : value[name], name)]));
}

async function compress(io, from, to) {
    const document = await io.read(from);
    for (const primitive of document.getRoot().listMeshes().flatMap((m) => m.listPrimitives())) {
        // The encoder refuses accessors that lines share with triangles.
        for (const name of primitive.listSemantics()) {
            primitive.setAttribute(name, primitive.getAttribute(name).clone());
        }
        if (!primitive.getIndices()) {
            const count = primitive.getAttribute('POSITION').getCount();
            const indices = Uint32Array.from({ length: count }, (_, i) => i);
            primitive.setIndices(document.createAccessor().setArray(indices));
        }
    }
    const [buffer, ...others] = document.getRoot().listBuffers();
    document.getRoot().listAccessors().forEach((accessor) => accessor.setBuffer(buffer));
    others.forEach((other) => other.dispose());
    document.createExtension(KHRDracoMeshCompression).setRequired(true);
    fs.writeFileSync(to, await io.writeBinary(document));
}

(async () => {
    const [command, ...paths] = process.argv.slice(2);
    const io = new NodeIO().registerExtensions(ALL_EXTENSIONS).setLogger(new Logger(Logger.Verbosity.SILENT));
    if (command === 'describe') {
        console.log(JSON.stringify(describe((await io.read(paths[0])).getRoot()), null, 1));
        return;
    }
    io.registerDependencies({ 'draco3d.encoder': await draco.createEncoderModule() });
    for (let i = 0; i < paths.length; i += 2) {
        await compress(io, paths[i], paths[i + 1]);
    }
})();
