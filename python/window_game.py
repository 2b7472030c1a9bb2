"""The window assignment in Python. The Rust version is src/starter.rs.

The letters in the comments are the rules in ASSIGNMENT.md.
"""

import turtle as t

X_MARK = 0
O_MARK = 1


def mark(x: float, y: float) -> None:
    """Called on a left click. The center of the window is (0, 0), and y goes up."""
    # An animated turtle takes the next click while it is still drawing for this one.
    t.tracer(0)
    shared = shared_variables
    column, row = snap_to_index(x), snap_to_index(y)
    if column is None or row is None:
        return  # g
    if not shared.flag_status or not check_location(column, row):
        return  # e and d
    player = X_MARK if shared.x_is_playing else O_MARK
    assign_avariables(column, row, player)
    shared.x_is_playing = not shared.x_is_playing  # a
    if player == X_MARK:
        draw_x(get_center(column), get_center(row))  # b
    else:
        draw_o(get_center(column), get_center(row))  # c

    bottom = [shared.x00, shared.x10, shared.x20]
    middle = [shared.x01, shared.x11, shared.x21]
    top = [shared.x02, shared.x12, shared.x22]
    winner = check_status()
    if winner is not None:  # Not "if winner:", because X is 0, and 0 counts as false.
        shared.flag_status = False
        draw_winning_lines([bottom, middle, top], winner)
        announce_result("X wins!" if winner == X_MARK else "O wins!")  # f
    elif None not in bottom + middle + top:
        shared.flag_status = False
        t.pencolor("black")
        announce_result("Tie")
    t.update()


def snap_to_index(coordinate: float) -> int | None:
    """Converts an x to its column, or a y to its row. Returns None outside the grid."""
    if abs(coordinate) > 150:
        return None
    index = int((coordinate + 150) // 100)
    return min(index, 2)  # The far border belongs to the last square.


def get_center(index: int) -> float:
    return 100 * index - 100


def draw_x(x: float, y: float) -> None:
    t.pencolor("red")
    draw_line(x - 30, y + 30, x + 30, y - 30)
    draw_line(x + 30, y + 30, x - 30, y - 30)


def draw_o(x: float, y: float) -> None:
    t.pencolor("green")
    t.penup()
    t.goto(x, y - 35)  # A circle starts at its edge.
    t.pendown()
    t.circle(35)


def draw_winning_lines(rows: list[list[int | None]], winner: int) -> None:
    """One move can complete two lines of three."""
    winning_line = [winner, winner, winner]
    for i in range(3):
        if rows[i] == winning_line:
            draw_line(-142, get_center(i), 142, get_center(i))
        if [rows[0][i], rows[1][i], rows[2][i]] == winning_line:
            draw_line(get_center(i), 142, get_center(i), -142)
    if [rows[0][0], rows[1][1], rows[2][2]] == winning_line:
        draw_line(-142, -142, 142, 142)
    if [rows[2][0], rows[1][1], rows[0][2]] == winning_line:
        draw_line(-142, 142, 142, -142)


def draw_line(x1: float, y1: float, x2: float, y2: float) -> None:
    t.penup()
    t.goto(x1, y1)
    t.pendown()
    t.goto(x2, y2)


def announce_result(text: str) -> None:
    t.penup()
    t.goto(0, 175)
    t.write(text, align="center", font=("Arial", 24, "normal"))


# --------------------------------------------------------------------------------------
# The starter code. The assignment gives the student its own version of all below.

import sys
import tkinter


def reset(x: float, y: float) -> None:
    """Called on a right click, and once at the start."""
    t.reset()
    t.delay(0)
    t.hideturtle()
    draw_grid()
    t.pensize(5)
    shared_variables.x00 = None
    shared_variables.x01 = None
    shared_variables.x02 = None
    shared_variables.x10 = None
    shared_variables.x11 = None
    shared_variables.x12 = None
    shared_variables.x20 = None
    shared_variables.x21 = None
    shared_variables.x22 = None
    shared_variables.x_is_playing = True
    shared_variables.flag_status = True


def draw_grid() -> None:
    """Each square is 100 by 100, and the grid runs from -150 to 150 both ways."""
    for x in [-150, -50, 50, 150]:
        t.penup()
        t.goto(x, 150)
        t.pendown()
        t.goto(x, -150)
    for y in [150, 50, -50, -150]:
        t.penup()
        t.goto(-150, y)
        t.pendown()
        t.goto(150, y)


class shared_variables:
    """The state of a game. A cell is named by its column and then its row:

    x02 | x12 | x22
    x01 | x11 | x21
    x00 | x10 | x20
    """

    x00: int | None = None  # 0 is an X, and 1 is an O.
    x01: int | None = None
    x02: int | None = None
    x10: int | None = None
    x11: int | None = None
    x12: int | None = None
    x20: int | None = None
    x21: int | None = None
    x22: int | None = None
    x_is_playing: bool = True
    flag_status: bool = True  # True until the game is over.


def assign_avariables(x: int, y: int, value: int | None) -> None:
    """Stores a value in the cell at column x, row y. The spelling is the starter's."""
    match (x, y):
        case (0, 0):
            shared_variables.x00 = value
        case (0, 1):
            shared_variables.x01 = value
        case (0, 2):
            shared_variables.x02 = value
        case (1, 0):
            shared_variables.x10 = value
        case (1, 1):
            shared_variables.x11 = value
        case (1, 2):
            shared_variables.x12 = value
        case (2, 0):
            shared_variables.x20 = value
        case (2, 1):
            shared_variables.x21 = value
        case (2, 2):
            shared_variables.x22 = value


def check_location(x: int, y: int) -> bool:
    """True unless there is a mark at column x, row y."""
    match (x, y):
        case (0, 0):
            return shared_variables.x00 is None
        case (0, 1):
            return shared_variables.x01 is None
        case (0, 2):
            return shared_variables.x02 is None
        case (1, 0):
            return shared_variables.x10 is None
        case (1, 1):
            return shared_variables.x11 is None
        case (1, 2):
            return shared_variables.x12 is None
        case (2, 0):
            return shared_variables.x20 is None
        case (2, 1):
            return shared_variables.x21 is None
        case (2, 2):
            return shared_variables.x22 is None
    return True


def check_status() -> int | None:
    """The winner. A tie gives None, just as an unfinished game does."""
    shared = shared_variables
    for a, b, c in [
        (shared.x00, shared.x10, shared.x20),
        (shared.x01, shared.x11, shared.x21),
        (shared.x02, shared.x12, shared.x22),
        (shared.x00, shared.x01, shared.x02),
        (shared.x10, shared.x11, shared.x12),
        (shared.x20, shared.x21, shared.x22),
        (shared.x00, shared.x11, shared.x22),
        (shared.x02, shared.x11, shared.x20),
    ]:
        if a is not None and a == b == c:
            return a
    return None


# On a Mac, the right button is number 2 before Tk 8.7.
right_button = 2 if sys.platform == "darwin" and tkinter.TkVersion < 8.7 else 3

reset(0, 0)
t.onscreenclick(mark, btn=1)
t.onscreenclick(reset, btn=right_button)
t.done()
