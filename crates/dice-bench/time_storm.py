"""Time Storm on a game, such as `games.pig()`. Prints the seconds in all and of building, the states, and the answer."""

import importlib
import sys
import tempfile
import time
from pathlib import Path


def main(code: str) -> None:
    # No `__pycache__` is left among the sources.
    sys.dont_write_bytecode = True
    stormpy = importlib.import_module("stormpy")
    # Its other solvers prove nothing, and from Python they stop at 10⁻⁶.
    sound = stormpy.environments.sound()
    solver, methods = sound.solver().native(), stormpy.environments.NativeLinearEquationSolverMethod
    solver.precision, solver.relative_termination_criterion = stormpy.Rational(f"1/{10**12}"), False
    # Its usual one, optimistic value iteration, is as fast as any on the rest, and never ends on this game.
    if code.startswith("games.axis"):
        solver.method = methods.INTERVAL_ITERATION
    chooser = sound.solver().min_max()
    chooser.precision, chooser.relative_termination_criterion = solver.precision, True
    made = eval(code, {name: importlib.import_module(f"storm_{name}") for name in ("games", "choices")})
    text, asked = (made, 'P=? [F "won"]') if isinstance(made, str) else made
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.pm")
        path.write_text(text)

        start = time.perf_counter()
        program = stormpy.parse_prism_program(path)
        (question,) = stormpy.parse_properties(asked, program)
        model = stormpy.build_model(program, question)
        built = time.perf_counter()
        answer = stormpy.model_checking(
            model, question, only_initial_states=True, environment=sound
        )
        end = time.perf_counter()
    print(end - start, built - start, model.nr_states, answer.get_value(model.initial_states[0]))


if __name__ == "__main__":
    main(sys.argv[1])
