"""A slow, literal second reading of docs/rules.md, on text, to hold the real rules against."""

from collections import Counter

COLORS = "ROYGBP"
SIDES = ((0, -1), (-1, 0), (1, 0), (0, 1))


def reading_order(at):
    return at[1], at[0]


def color(screen, at):
    letter = screen.pieces.get(at, "#")[0]
    return letter if letter in COLORS else None


def is_special(piece):
    return piece[-1] in "-|*@"


def is_movable(screen, at):
    return screen.pieces.get(at, "#")[0] not in "#X_" and at not in screen.chained


def runs(screen):
    found = []
    for x, y in sorted(screen.pieces, key=reading_order):
        shade = color(screen, (x, y))
        for dx, dy in ((1, 0), (0, 1)):
            if shade and color(screen, (x - dx, y - dy)) != shade:
                run = []
                while color(screen, at := (x + len(run) * dx, y + len(run) * dy)) == shade:
                    run.append(at)
                if len(run) >= 3:
                    found.append(run)
    return found


def matches(screen):
    groups = []
    for run in runs(screen):
        joined = [group for group in groups if any(set(run) & set(other) for other in group)]
        groups = [group for group in groups if group not in joined]
        groups.append([other for group in joined for other in group] + [run])
    return groups


def is_pair(a, b):
    bomb_and_color = "@" in (a, b) and (a[0] in COLORS or b[0] in COLORS)
    return bomb_and_color or (is_special(a) and is_special(b))


def legal_swaps(screen):
    legal = set()
    for x, y in list(screen.pieces):
        for other in ((x + 1, y), (x, y + 1)):
            if is_movable(screen, (x, y)) and is_movable(screen, other):
                step = {"from": (x, y), "to": other}
                screen.swap(step)
                if is_pair(screen.pieces[x, y], screen.pieces[other]) or runs(screen):
                    legal.add(((x, y), other))
                screen.swap(step)
    return legal


def area(screen, at, reach_x, reach_y):
    return {
        c for c in screen.pieces if abs(c[0] - at[0]) <= reach_x and abs(c[1] - at[1]) <= reach_y
    }


def tiles_of(screen, shade):
    return {at for at in screen.pieces if color(screen, at) == shade}


def effect(screen, at, piece):
    if piece == "@":
        counts = Counter(color(screen, cell) for cell in screen.pieces)
        return tiles_of(screen, max(COLORS, key=counts.__getitem__))
    return area(screen, at, *{"-": (99, 0), "|": (0, 99), "*": (1, 1)}[piece[-1]])


def pair_hits(screen, source, target, rules):
    """The cells hit, and those whose own effect is replaced."""
    a, b = screen.pieces[source], screen.pieces[target]
    if "@" in (a, b) and a != b:
        bomb, partner = (source, b) if a == "@" else (target, a)
        hit = tiles_of(screen, partner[0])
        if is_special(partner) and rules.bomb_copies_special:
            for at in [c for c in hit - screen.chained if screen.pieces[c] == partner[0]]:
                hit |= effect(screen, at, partner)
        return hit | {bomb}, {bomb}
    marks = "".join(sorted(a[-1] + b[-1]))
    reach = {"@@": (99, 99), "**": (2, 2), "*-": (99, 1), "*|": (1, 99)}.get(marks)
    cross = area(screen, target, 99, 0) | area(screen, target, 0, 99)
    return (area(screen, target, *reach) if reach else cross) | {source}, {source, target}


def special_left(screen, match, swapped, rules):
    longest = max(sorted(match, key=lambda run: reading_order(run[0])), key=len)
    counts = Counter(at for run in match for at in run)
    shade = color(screen, longest[0])
    if len(longest) >= 5 and (len(match) == 1 or rules.five_beats_cross):
        kind, piece = "bomb", "@"
    elif len(match) > 1:
        kind, piece = "wrapped", shade + "*"
    elif len(longest) == 4:
        kind, piece = "striped", shade + ("-" if longest[0][1] == longest[1][1] else "|")
    else:
        return {}
    crossings = sorted((at for at in counts if counts[at] == 2), key=reading_order)
    wishes = [*swapped, *crossings, longest[(len(longest) - 1) // 2]]
    wishes += sorted(counts, key=reading_order)
    places = [at for at in wishes if at in counts and at not in screen.chained]
    return {places[0]: piece} if places and kind in rules.specials else {}


def clear(screen, rules, tally, swapped=(), blast=None):
    """Carry out one pass up to the fall, and return its points. `swapped` is (to, from)."""
    hit, spent, created, sizes = set(blast or ()), set(), {}, []
    if swapped and is_pair(*(screen.pieces[at] for at in swapped)):
        hit, spent = pair_hits(screen, swapped[1], swapped[0], rules)
    else:
        for match in matches(screen):
            cells = {at for run in match for at in run}
            beside = {(x + dx, y + dy) for x, y in cells for dx, dy in SIDES}
            hit |= cells | {at for at in beside if screen.pieces.get(at, "#")[0] in "X$"}
            sizes.append(len(cells - screen.chained))
            created |= special_left(screen, match, swapped, rules)
    while live := [at for at in hit - spent - screen.chained if is_special(screen.pieces[at])]:
        spent.add(live[0])
        hit |= effect(screen, live[0], screen.pieces[live[0]])
    removed = sum(strike(screen, at, tally) for at in hit)
    screen.pieces.update(created)
    if rules.scoring == "quadratic":
        return sum((n * n + 1) // 2 for n in sizes) + removed - sum(sizes)
    return 10 * removed


def strike(screen, at, tally):
    """Hit one cell, and say whether a tile or bomb went."""
    piece = screen.pieces[at]
    if at in screen.chained:
        screen.chained.remove(at)
        tally["chain"] += 1
    elif piece[0] in "X$":
        screen.pieces[at] = {"X3": "X2", "X2": "X"}.get(piece, "_")
        tally[{"X": "blocker", "$": "collect"}.get(piece)] += 1
    elif piece[0] in COLORS + "@":
        screen.pieces[at] = "_"
        tally[piece[0]] += 1
        tally["ice"] += screen.ice[at] == 1
        screen.ice[at] = max(screen.ice[at] - 1, 0)
        return True
    return False


def column(screen, x):
    return [(x, y) for y in range(screen.height) if screen.pieces[x, y] != "#"]


def fall(screen, tally):
    """Move pieces one cell at a time until nothing moves. New tiles are `?`."""
    while fall_straight(screen) or slide(screen) or take_drop_items(screen, tally):
        pass


def fall_straight(screen):
    moved = False
    for x in range(screen.width):
        cells = column(screen, x)
        for above, below in zip([None, *cells], cells, strict=False):
            if screen.pieces[below] == "_" and (above is None or is_movable(screen, above)):
                screen.pieces[below] = screen.pieces[above] if above else "?"
                if above:
                    screen.pieces[above] = "_"
                moved = True
    return moved


def slide(screen):
    for x, y in sorted(screen.pieces, key=lambda at: (-at[1], at[0])):
        for source in ((x - 1, y - 1), (x + 1, y - 1)):
            if screen.pieces[x, y] == "_" and is_movable(screen, source):
                screen.swap({"from": source, "to": (x, y)})
                return True
    return False


def take_drop_items(screen, tally):
    exits = [cells[-1] for x in range(screen.width) if (cells := column(screen, x))]
    arrived = [at for at in exits if screen.pieces[at] == "!"]
    screen.pieces.update(dict.fromkeys(arrived, "_"))
    tally["drop"] += len(arrived)
    return bool(arrived)
