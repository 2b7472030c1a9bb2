"""Patches the real turtle, so that it draws the same lines without animation."""

from typing import TYPE_CHECKING, Any

from . import imports

if TYPE_CHECKING:
    from .window import Window


def install_hooks(window: "Window") -> None:
    imports.register_adapter("turtle", lambda turtle: adapt_turtle(turtle, window))


def adapt_turtle(turtle: Any, window: "Window") -> None:
    Screen, Pen = turtle.TurtleScreen, turtle.RawTurtle
    real_init, real_tracer, real_clear = Screen.__init__, Screen.tracer, Screen.clear
    real_update, real_pen_clear = Pen._update, Pen._clear
    real_reset, real_speed = Pen.reset, Pen.speed
    real_setup, real_destroy = turtle._Screen.setup, turtle._Screen._destroy
    # An animated turtle redraws after each step. Once per capture is enough.
    pending_pens: dict[Any, None] = {}

    def update_pen(pen: Any) -> None:
        if pen.screen._tracing == 1:
            pen.screen._incrementudc()  # This raises Terminator once the window is closed.
            pending_pens[pen] = None
        else:
            real_update(pen)

    def flush_turtles() -> None:
        for pen in list(pending_pens):
            if pen in pen.screen.turtles() and Screen._RUNNING:
                pen._update_data()
                pen._drawturtle()
        pending_pens.clear()

    def init_screen(screen: Any, cv: Any, *args: Any, **kwargs: Any) -> None:
        real_init(screen, cv, *args, **kwargs)
        window.attach_screen(screen, getattr(cv, "_canvas", cv))

    def set_up_screen(screen: Any, *args: Any, **kwargs: Any) -> None:
        real_setup(screen, *args, **kwargs)
        # A hidden window gets no size event, so turtle would not center its canvas.
        screen.cv.update_idletasks()
        screen.cv.onResize(None)

    def destroy_screen(screen: Any) -> None:
        flush_turtles()  # While the turtles can still draw.
        real_destroy(screen)

    def set_tracer(screen: Any, n: Any = None, delay: Any = None) -> Any:
        if n is not None:
            flush_turtles()
        return real_tracer(screen, n, delay)

    def clear_screen(screen: Any) -> None:
        window.capture_before_clear()
        real_clear(screen)

    def reset_pen(pen: Any) -> None:
        flush_turtles()  # Before the pen turns black.
        real_reset(pen)

    def clear_pen(pen: Any) -> None:
        window.capture_before_clear()
        real_pen_clear(pen)

    def set_speed(pen: Any, speed: Any = None) -> Any:
        """`circle` sets a speed of 0 twice for each of its sides."""
        return None if speed == 0 else real_speed(pen, speed)

    def reset_module() -> None:
        """Turtle keeps its screen and its pens in class attributes. An import takes 10 ms."""
        pending_pens.clear()
        Pen.screens.clear()
        turtle.Turtle._pen = turtle.Turtle._screen = None
        turtle._Screen._root = turtle._Screen._canvas = None
        turtle._Screen._title = turtle._CFG["title"]
        Screen._RUNNING = True
        vars(turtle).update(module_attributes)

    Pen._speed = property(lambda pen: 0, lambda pen, speed: None)
    Pen.speed = set_speed
    Pen._update = update_pen
    Pen._clear = clear_pen
    Pen.reset = reset_pen
    Screen.__init__ = init_screen
    turtle._Screen.setup = set_up_screen
    turtle._Screen._destroy = destroy_screen
    Screen.tracer = set_tracer
    Screen.clear = clear_screen
    Screen.clearscreen = clear_screen
    Screen._delay = lambda screen, delay: None
    Screen.mainloop = lambda screen: window.mainloop()
    module_attributes = dict(vars(turtle))
    window.flush_turtles = flush_turtles
    window.reset_turtle = reset_module
