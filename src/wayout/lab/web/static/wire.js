// The wire format: JSON followed by its arrays as raw bytes. wire.py describes the layout.

const TYPES = { uint8: Uint8Array, int32: Int32Array, float32: Float32Array, float64: Float64Array };
const padding = (length) => -length & 7;

export function pack(message) {
  const parts = [];
  let offset = 0;
  const text = new TextEncoder().encode(
    JSON.stringify(message, (_, value) => {
      if (!ArrayBuffer.isView(value)) return value;
      const type = Object.keys(TYPES).find((name) => value instanceof TYPES[name]);
      const place = { $array: type, offset, length: value.length };
      parts.push(value, new Uint8Array(padding(value.byteLength)));
      offset += value.byteLength + padding(value.byteLength);
      return place;
    }),
  );
  const spaces = " ".repeat(padding(4 + text.length));
  return new Blob([Uint32Array.of(text.length + spaces.length), text, spaces, ...parts]);
}

export function unpack(buffer) {
  const length = new DataView(buffer).getUint32(0, true);
  return JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)), (_, value) =>
    value?.$array ? new TYPES[value.$array](buffer, 4 + length + value.offset, value.length) : value,
  );
}
