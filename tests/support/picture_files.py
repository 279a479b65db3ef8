"""Makes picture files of every kind that fxd reads, including those that Pillow cannot write."""
import io
import pathlib
import struct
import subprocess
import tempfile
import zlib

import numpy as np
from PIL import Image

GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]

# Linear RGB to XYZ under D50, as ICC profiles store it.
SRGB_D50 = np.array([[0.43607, 0.38515, 0.14307], [0.22249, 0.71687, 0.06061], [0.01392, 0.09708, 0.7141]])
P3_D50 = np.array([[0.51512, 0.29198, 0.1571], [0.2412, 0.69225, 0.06657], [-0.00105, 0.04189, 0.78407]])


def scene(width=96, height=64, alpha=False):
    """Smooth, colourful and unlike any turn or mirror of itself."""
    y, x = np.mgrid[0:1:height * 1j, 0:1:width * 1j]
    channels = [x, y, 0.5 + 0.45 * np.sin(5 * x + 3 * y * y)] + [0.3 + 0.7 * x * y] * alpha
    return (np.dstack(channels) * 255).round().astype(np.uint8)


def to_light(values):
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def from_light(light):
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * light.clip(0) ** (1 / 2.4) - 0.055)


def saved(image, kind, **options):
    file = io.BytesIO()
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(file, kind, **options)
    return file.getvalue()


def converted(file, name, result, command):
    """Runs a command, in which `name` and `result` are file names."""
    with tempfile.TemporaryDirectory() as folder:
        pathlib.Path(folder, name).write_bytes(file)
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
        return pathlib.Path(folder, result).read_bytes()


def avif(file, options="", name="in.png"):
    return converted(file, name, "out.avif", f"avifenc -s 10 --min 0 --max 2 {options} {name} out.avif")


def heic(file, name="in.png"):
    return converted(file, name, "out.heic", f"heif-enc -q 95 -p preset=ultrafast {name} -o out.heic")


def exif(orientation, order=">"):
    tiff = struct.pack(order + "HIHHHIHHI", 42, 8, 1, 0x112, 3, 1, orientation, 0, 0)
    return b"Exif\0\0" + (b"MM" if order == ">" else b"II") + tiff


def chunk(kind, content=b""):
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))


def packed_rows(samples, depth=8, interlaced=False):
    """The zlib stream for an array of rows, columns and channels."""
    def pack(row):
        if depth >= 8:
            return row.astype(f">u{depth // 8}").tobytes()
        return np.packbits(np.unpackbits(row.astype(np.uint8).reshape(-1, 1), axis=1)[:, -depth:]).tobytes()
    passes = [samples[y::down, x::across] for x, y, across, down in ADAM7] if interlaced else [samples]
    return zlib.compress(b"".join(b"\0" + pack(row) for part in passes if part.size for row in part), 1)


def framed_png(width, height, chunks, kind=RGB, depth=8, interlaced=False):
    header = struct.pack(">IIBBBBB", width, height, depth, kind, 0, 0, interlaced)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + b"".join(chunks) + chunk(b"IEND")


def png(samples, kind=RGB, depth=8, interlaced=False, before=()):
    pixels = chunk(b"IDAT", packed_rows(samples, depth, interlaced))
    return framed_png(samples.shape[1], samples.shape[0], [*before, pixels], kind, depth, interlaced)


def icc_chunk(profile):
    return chunk(b"iCCP", b"test\0\0" + zlib.compress(profile))


def fixed(*numbers):
    return b"".join(struct.pack(">i", round(number * 65536)) for number in numbers)


def icc(space, tags, connection=b"XYZ "):
    table, offset = b"", 132 + 12 * len(tags)
    for name, content in tags.items():
        table += name + struct.pack(">II", offset, len(content))
        offset += len(content)
    header = struct.pack(">I4xI4s4s4s12x4s28x12s48x", offset, 0x02100000, b"scnr", space, connection, b"acsp",
                         fixed(0.9642, 1, 0.8249))
    return header + struct.pack(">I", len(tags)) + table + b"".join(tags.values())


def curve(exponent):
    """None is sRGB's curve."""
    steps = np.linspace(0, 1, 1024)
    light = to_light(steps) if exponent is None else steps ** exponent
    return b"curv\0\0\0\0" + struct.pack(">I", len(light)) + (light * 65535).round().astype(">u2").tobytes()


def rgb_profile(matrix, exponent=None):
    tags = {}
    for letter, column in zip((b"r", b"g", b"b"), matrix.T):
        tags.update({letter + b"XYZ": b"XYZ \0\0\0\0" + fixed(*column), letter + b"TRC": curve(exponent)})
    return icc(b"RGB ", tags)


def grey_profile(exponent):
    return icc(b"GRAY", {b"kTRC": curve(exponent)})


def cmyk_profile():
    """A press whose inks all print dull, interpolated between the sixteen overprints of solid ink."""
    c, m, y, k = np.indices((2, 2, 2, 2)).reshape(4, -1)
    paper = 1 - 0.8 * k
    lab = np.stack([(250 - 70 * c - 80 * m - 20 * y) * paper, 128 + (30 * m - 20 * c) * paper,
                    128 + (40 * y - 25 * c) * paper], axis=1)
    ramp = bytes(range(256))
    table = (b"mft1\0\0\0\0" + bytes([4, 3, 2, 0]) + fixed(*np.eye(3).ravel()) + ramp * 4
             + lab.round().astype(np.uint8).tobytes() + ramp * 3)
    return icc(b"CMYK", {b"A2B0": table}, b"Lab ")


def apng(size, patches, plays=0, default=None):
    """Each patch is (RGBA pixels, x, y, milliseconds, disposal, blend), with APNG's numbers."""
    chunks, numbers = [chunk(b"acTL", struct.pack(">II", len(patches), plays))], iter(range(1 << 30))
    if default is not None:
        chunks.append(chunk(b"IDAT", packed_rows(default)))
    for index, (pixels, x, y, delay, disposal, blend) in enumerate(patches):
        control = (next(numbers), pixels.shape[1], pixels.shape[0], x, y, delay, 1000, disposal, blend)
        chunks.append(chunk(b"fcTL", struct.pack(">5I2H2B", *control)))
        if index == 0 and default is None:
            chunks.append(chunk(b"IDAT", packed_rows(pixels)))
        else:
            chunks.append(chunk(b"fdAT", struct.pack(">I", next(numbers)) + packed_rows(pixels)))
    return framed_png(*size, chunks, RGBA)


def gif(size, palette, patches, repeats=0, interlaced=False):
    """Each patch is (indices below 128, x, y, hundredths, disposal), with GIF's numbers. Index 0 is clear."""
    file = b"GIF89a" + struct.pack("<HHBBB", *size, 0x86, 1, 0) + palette[:128, :3].tobytes()
    if repeats is not None:
        file += b"!\xff\x0bNETSCAPE2.0\x03\x01" + struct.pack("<HB", repeats, 0)
    for indices, x, y, delay, disposal in patches:
        file += b"!\xf9\x04" + struct.pack("<BHBB", disposal << 2 | 1, delay, 0, 0)
        file += b"," + struct.pack("<4HBB", x, y, *indices.shape[::-1], 0x40 * interlaced, 7)
        rows = [indices[::8], indices[4::8], indices[2::4], indices[1::2]] if interlaced else [indices]
        codes = np.vstack(rows).astype(np.uint8).tobytes()
        for start in range(0, len(codes), 100):  # clearing this often keeps every code at eight bits
            run = b"\x80" + codes[start:start + 100]
            file += bytes([len(run)]) + run
        file += b"\x01\x81\0"
    return file + b";"
