"""The Python version at its fastest, with what the Rust window also shows: a window of 500
by 500, a turn line and a title."""

import runpy
import turtle as t

t.setup(500, 500)
t.tracer(0)
writer = t.Turtle(visible=False)
writer.penup()
writer.goto(0, 175)

done, t.done = t.done, lambda: None
reference = runpy.run_path("python/window_game.py")
shared = reference["shared_variables"]


def add_turn_line(handler):
    def on_click(x, y):
        handler(x, y)
        text = "X's turn" if shared.x_is_playing else "O's turn"
        writer.clear()
        if shared.flag_status:
            writer.write(text, align="center", font=("Arial", 24))
        t.title(text if shared.flag_status else "Game over")
        update()

    return on_click


# One repaint for each click.
update, t.update = t.update, lambda: None
t.onscreenclick(add_turn_line(reference["mark"]), btn=1)
t.onscreenclick(add_turn_line(reference["reset"]), btn=3)
add_turn_line(lambda x, y: None)(0, 0)
done()
