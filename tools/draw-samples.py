#!/usr/bin/python3
"""Draws the pictures in api/samples. `make samples` installs what it needs, and runs it."""

import math
import pathlib
import random

import cairo
import numpy as np
from PIL import Image, ImageFilter

SAMPLES = pathlib.Path(__file__).resolve().parent.parent / "api" / "samples"
FONT = "League Spartan"
OVERSAMPLING = 3


def rgb(code):
    return [part / 255 for part in bytes.fromhex(code)]


def gradient(start, end, *colours):
    """Evenly spaced colours, each rrggbb or rrggbbaa."""
    return with_stops(cairo.LinearGradient(*start, *end), colours)


def glow(x, y, radius, *colours):
    return with_stops(cairo.RadialGradient(x, y, 0, x, y, radius), colours)


def with_stops(pattern, colours):
    for index, colour in enumerate(colours):
        pattern.add_color_stop_rgba(index / (len(colours) - 1), *rgb(colour.ljust(8, "f")))
    return pattern


def fill(pen, paint):
    pen.set_source(cairo.SolidPattern(*rgb(paint)) if isinstance(paint, str) else paint)
    pen.fill()


def polygon(pen, points):
    pen.new_sub_path()
    for point in points:
        pen.line_to(*point)
    pen.close_path()


def disc(pen, x, y, radius):
    pen.new_sub_path()
    pen.arc(x, y, radius, 0, math.tau)


def rounded(pen, x, y, width, height, radius):
    pen.new_sub_path()
    corners = [(width - radius, height - radius), (radius, height - radius), (radius, radius),
               (width - radius, radius)]
    for turn, (dx, dy) in enumerate(corners):
        pen.arc(x + dx, y + dy, radius, turn * math.pi / 2, (turn + 1) * math.pi / 2)
    pen.close_path()


def lettering(pen, text, centre, baseline, size, tracking=0):
    pen.select_font_face(FONT, cairo.FONT_SLANT_NORMAL, cairo.FONT_WEIGHT_BOLD)
    pen.set_font_size(size)
    advances = [pen.text_extents(letter).x_advance + tracking for letter in text]
    first, last = pen.text_extents(text[0]), pen.text_extents(text[-1])
    x = centre - (first.x_bearing + sum(advances[:-1]) + last.x_bearing + last.width) / 2
    for letter, advance in zip(text, advances):
        pen.move_to(x, baseline)
        pen.text_path(letter)
        x += advance


def drawn(size, draw):
    side = size * OVERSAMPLING
    surface = cairo.ImageSurface(cairo.FORMAT_ARGB32, side, side)
    pen = cairo.Context(surface)
    pen.scale(OVERSAMPLING, OVERSAMPLING)
    draw(pen)
    large = Image.frombuffer("RGBA", (side, side), bytes(surface.get_data()), "raw", "BGRa", 0, 1)
    return large.resize((size, size), Image.BOX)


POSTER = 768
SHORE = 572
SUN = (384, 448, 132)


def roughened(points, chance, roughness, rounds=4):
    """Breaks each stretch of a line at its middle, again and again."""
    for _ in range(rounds):
        finer = points[:1]
        for (x0, y0), (x1, y1) in zip(points, points[1:]):
            reach = math.hypot(x1 - x0, y1 - y0) * roughness
            finer += [((x0 + x1) / 2 + chance.uniform(-reach, reach) / 2,
                       (y0 + y1) / 2 + chance.uniform(-reach, reach)), (x1, y1)]
        points = finer
    return points


def draw_sky(pen):
    chance = random.Random(4)
    pen.rectangle(0, 0, POSTER, SHORE)
    fill(pen, gradient((0, 0), (0, SHORE), "141452", "35208a", "8527a0", "e63a86", "ff7048", "ffb347"))
    for _ in range(150):
        y = 300 * chance.random() ** 1.5
        disc(pen, chance.uniform(0, POSTER), y, chance.choice([0.6, 0.8, 1, 1.5]))
        fill(pen, "fff2dc%02x" % int(230 * (1 - y / 300)))
    x, y, radius = SUN
    for ring in range(5, 0, -1):
        disc(pen, x, y, radius + 14 * ring + 7 * ring * ring)
        fill(pen, "ffb648%02x" % (52 - 8 * ring))
    disc(pen, x, y, radius)
    fill(pen, gradient((0, y - radius), (0, y + radius), "fffbd6", "ffdf5e", "ff9a3c"))
    for left, top, width in [(-30, 340, 190), (60, 356, 170), (560, 322, 150), (620, 338, 190),
                             (440, 398, 140), (190, 424, 130)]:
        rounded(pen, left, top, width, 10, 5)
        fill(pen, gradient((left, 0), (left + width, 0), "ffd9a8d0", "ff9c8ab0"))


def draw_title(pen):
    title = ("DUSK", POSTER / 2 - 7, 256, 250, 2)
    for depth in range(42, 0, -1):
        pen.save()
        pen.translate(depth / 3, depth / 3)
        lettering(pen, *title)
        fill(pen, ["ff4f6d", "1fd0c8", "1a1150"][(depth - 1) // 14])
        pen.restore()
    lettering(pen, *title)
    fill(pen, gradient((0, 90), (0, 256), "fffdf2", "fff0cf", "ffd08a"))


def draw_range(pen, chance, outline, lit, shaded, mist):
    """Mountains whose faces away from the sun are in shade."""
    slopes = [roughened([a, b], chance, 0.075) for a, b in zip(outline, outline[1:])]
    top = min(y for _, y in outline)
    pen.save()
    polygon(pen, sum(slopes, []) + [(outline[-1][0], SHORE), (outline[0][0], SHORE)])
    pen.clip_preserve()
    fill(pen, gradient((0, top), (0, SHORE), lit, lit, mist))
    for before, (x, y), after in zip(outline, outline[1:], outline[2:]):
        if y < min(before[1], after[1]):
            away, foot = (-1, before) if x < SUN[0] else (1, after)
            spur = [(x, y), (x + away * 14, y + 46), (x - away * 16, y + 92), (x + away * 12, SHORE + 30)]
            polygon(pen, roughened(spur, chance, 0.16, 2) + [(foot[0] - away * 50, SHORE + 30), foot,
                                                             (foot[0], y - 20), (x, y - 20)])
            fill(pen, gradient((0, top), (0, SHORE), shaded, shaded, mist))
    pen.restore()


def draw_mountains(pen):
    chance = random.Random(11)
    draw_range(pen, chance, [(-40, 450), (50, 392), (112, 440), (190, 410), (300, 510), (384, 540),
                             (470, 500), (560, 418), (622, 446), (700, 372), (810, 450)],
               "d9408a", "a82f8e", "ff8a62")
    draw_range(pen, chance, [(-40, 500), (10, 478), (46, 490), (128, 432), (250, 530), (360, 574),
                             (430, 574), (530, 528), (636, 452), (706, 500), (760, 470), (820, 520)],
               "8a2c96", "54217f", "c23c88")
    draw_range(pen, chance, [(-20, 520), (90, 530), (200, 552), (300, 574), (490, 574), (590, 550),
                             (690, 536), (790, 516)], "351a6e", "351a6e", "4d1f7c")


def draw_lake(pen):
    chance = random.Random(7)
    pen.rectangle(0, SHORE, POSTER, POSTER - SHORE)
    fill(pen, gradient((0, SHORE), (0, POSTER), "35d6c6", "119fb8", "135c9e", "182a6c"))
    pen.rectangle(0, SHORE, POSTER, POSTER - SHORE)
    fill(pen, glow(SUN[0], SHORE, 230, "fff0a0c0", "8ff0c840", "35d6c600"))
    for _ in range(70):
        depth = chance.random() ** 1.4
        rounded(pen, chance.uniform(-40, POSTER), SHORE + 4 + 120 * depth,
                chance.uniform(20, 50 + 60 * depth), 1.5 + 2 * depth, 0.75 + depth)
        fill(pen, chance.choice(["b5fff060", "14307850", "ff8ab070"]))
    y = SHORE + 2
    for row, colour in enumerate(["fffbd6", "fff2a0", "ffe66e", "ffd757", "ffc44a", "ffae45", "ff9648",
                                  "ff7c52", "ff6468", "f8527f"]):
        width, height = (210 - 17 * row) * chance.uniform(0.75, 1.15), 3.5 + 0.3 * row
        rounded(pen, SUN[0] - width / 2 + chance.uniform(-14, 14), y, width, height, height / 2)
        fill(pen, colour)
        y += height + 3.5 + 0.4 * row


def draw_pine(pen, chance, x, foot, height):
    pen.rectangle(x - height / 70, foot - height / 2, height / 35, height / 2 + 8)
    fill(pen, "0d0f38")
    tiers = int(6 + height / 24)
    for tier in range(tiers):
        top = foot - height + height * 0.8 * tier / tiers
        drop, span = height * 1.7 / tiers, height * (0.035 + 0.17 * tier / tiers)
        pen.move_to(x, top)
        for side in (1, -1):
            tip = (x + side * span * chance.uniform(0.85, 1.15), top + drop * chance.uniform(0.9, 1.1))
            pen.curve_to(x, top + drop * 0.3, x + side * span * 0.4, top + drop * 0.8, *tip)
            pen.line_to(x, top + drop * 0.95)
            pen.line_to(x, top)
        fill(pen, "0d0f38")


def draw_foreground(pen):
    chance = random.Random(3)
    bank = [(-10, 650), (90, 664), (210, 692), (384, 702), (560, 692), (680, 668), (778, 652)]
    polygon(pen, roughened(bank, chance, 0.04) + [(778, 778), (-10, 778)])
    fill(pen, "0d0f38")
    for pine in [(18, 660, 215), (66, 666, 158), (108, 674, 112), (146, 682, 72), (176, 690, 44),
                 (746, 662, 236), (694, 672, 150), (654, 678, 96), (620, 686, 56)]:
        draw_pine(pen, chance, *pine)
    lettering(pen, "LAST LIGHT ON THE LAKE", POSTER / 2, 745, 27, 9)
    fill(pen, "ffe3ae")


def draw_boat_and_birds(pen):
    x, y = 528, 632
    polygon(pen, [(x - 30, y), (x + 33, y - 2), (x + 22, y + 9), (x - 23, y + 9)])
    fill(pen, "0d0f38")
    for side, top, colour in [(-27, 76, "fff6dc"), (29, 64, "ff4f6d")]:
        start = x + math.copysign(1.2, side)
        pen.move_to(start, y - top)
        pen.curve_to(x + side * 0.5, y - top * 0.7, x + side * 0.9, y - top * 0.3, x + side, y - 5)
        pen.line_to(start, y - 4)
        fill(pen, colour)
    for x, y, span in [(352, 384, 17), (394, 362, 13), (404, 402, 10), (432, 378, 8)]:
        for wing in (-span, span):
            pen.move_to(x, y)
            tip = (x + wing, y - span * 0.4)
            pen.curve_to(x + wing * 0.3, y - span * 0.5, x + wing * 0.6, y - span * 0.6, *tip)
            pen.curve_to(x + wing * 0.6, y - span * 0.4, x + wing * 0.3, y - span * 0.2, x, y + span * 0.25)
        fill(pen, "6b2178")


def draw_poster(pen):
    for layer in (draw_sky, draw_title, draw_mountains, draw_lake, draw_foreground, draw_boat_and_birds):
        layer(pen)


def poster():
    pixels = np.asarray(drawn(POSTER, draw_poster).convert("RGB"), float)
    grain = np.random.default_rng(1).normal(0, 1.2, (POSTER, POSTER, 1))  # hides the gradients' steps
    return Image.fromarray((pixels + grain).round().clip(0, 255).astype(np.uint8))


LOGO = 512


def draw_logo(pen):
    rounded(pen, 56, 48, 400, 400, 104)
    pen.clip_preserve()
    fill(pen, gradient((90, 50), (420, 450), "3cf0c0", "12a8e8", "4048e8", "9a2cd8", "ff4f7d"))
    for radius in (330, 250, 170):
        disc(pen, 96, 70, radius)
        fill(pen, "d8fff814")
    for colour, drop in [("2a0e6650", 8), ("fffdf6", 0)]:
        lettering(pen, "fxd", 256, 326 + drop, 222, -1)
        fill(pen, colour)
    rounded(pen, 56, 48, 400, 400, 104)
    pen.set_source(gradient((0, 48), (0, 448), "ffffff90", "ffffff10", "ffffff30"))
    pen.set_line_width(6)
    pen.stroke()


def logo():
    badge = drawn(LOGO, draw_logo)
    shadow = Image.new("RGBA", badge.size, "#3a2cc0")
    soft = badge.getchannel("A").transform(badge.size, Image.AFFINE, (1, 0, 0, 0, 1, -14))
    shadow.putalpha(soft.filter(ImageFilter.GaussianBlur(15)).point(lambda alpha: alpha // 2))
    return Image.alpha_composite(shadow, badge)


SPRITE_COLOURS = {
    "#": "231438", "P": "8a5cf0", "p": "6238c8", "q": "43258f", "Y": "ffd84a", "y": "e09a28", "O": "ff9440",
    "o": "dc5f2a", "W": "fff6e4", "w": "e6c8b4", "R": "ff5a78", "r": "c4305e", "C": "c8fff6", "c": "35dcd0",
    "d": "159ab4", "B": "a8683c", "b": "6e3e2c",
}

# A fox who is a wizard.
SPRITE = """
................................
..............####..............
............##PPPp##......##....
...........#PPPppqqY#....#Cc#...
....##....#PPPppq###....#CWcc#..
...#Oo#...#PPYppq#..##..#Cccd#..
...#ORo#.#PPYYYppq##Oo#.#ccdd#..
...#ORRo##PPPYpppq#ORo#..#dd#...
...#OORo#PPPpppppqq#Ro#..#Yy#...
...#OOO##YYYYYYYyyy##o#..#Bb#...
..######PPPPPpppppqq####.#Bb#...
.#PPPPPPPPPppppppppppqqq##Bb#...
..###qqqqqqqqqqqqqqqq###.#Bb#...
....#oooooooooooooooo#...#Bb#...
...#OOOO#WOOOOOO#WOOoo#..#Bb#...
..#OOOOO##OOOOOO##OOOoo#.#Bb#...
.#WWOOOO##OOOOOO##OOOoww##Bb#...
..#WWWRRWWWW##WWWWRRWww#.#Bb#...
...##WWWWWWWWWWWWWWww##.##Bb#...
.##..###wWWWrrWWww###..#OOOo#...
#WW#...#RR######rr#####POOoo#...
#WWW#.#PRRRRRRRrrrpPPPPpq###....
#WWwO##PPpRRrppppppppppq##Bb#...
#WOOO#PPq#RRrpYppq#qqqq#.#Bb#...
#OOOo#PPq#Rrrppppq#####..#Bb#...
#OOOo#OOo#PrppYppqq#.....#Bb#...
.#OOoo###PPppppppqq#.....#Bb#...
..#oooo#PPPppppppqqq#....#Bb#...
...####YYYYYYYYYyyyyy#...#Bb#...
.......###Oo####Oo###....#Bb#...
........#OOo#..#OOo#.....#Bb#...
........#####..#####......##....
"""


def sprite():
    rows = SPRITE.split()
    pixels = [[list(bytes.fromhex(SPRITE_COLOURS[key] + "ff")) if key != "." else [0] * 4 for key in row]
              for row in rows]
    return Image.fromarray(np.pad(np.array(pixels, np.uint8), ((4, 4), (4, 4), (0, 0))))


if __name__ == "__main__":
    SAMPLES.mkdir(exist_ok=True)
    poster().save(SAMPLES / "poster.jpg", quality=92, subsampling=0, optimize=True)
    logo().save(SAMPLES / "logo.png", optimize=True)
    sprite().save(SAMPLES / "sprite.png", optimize=True)
