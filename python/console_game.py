"""The console assignment in Python. The Rust version is src/console.rs."""

import random
import sys

# A free position holds its own number, and a taken one holds 'o' or 'x'.
board: dict[int, int | str] = {1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6, 7: 7, 8: 8, 9: 9}
MARKS = {1: "o", 2: "x"}
ROWS = [(1, 2, 3), (4, 5, 6), (7, 8, 9)]
LINES = [*ROWS, (1, 4, 7), (2, 5, 8), (3, 6, 9), (1, 5, 9), (3, 5, 7)]
player = 1  # Whose turn it is: 1 or 2.


def printBoard() -> None:
    rows = [f" {board[a]} | {board[b]} | {board[c]}" for a, b, c in ROWS]
    print()
    print("\n---|---|---\n".join(rows))
    print()


def flipCoin() -> int:
    """Returns 0 for heads or 1 for tails."""
    return random.randint(0, 1)


def move(position: int) -> None:
    board[position] = MARKS[player]


def isValid(position: int) -> bool:
    return position in board and board[position] == position


def checkStatus() -> int | None:
    """1 or 2 for the winner, 0 for a tie, and None while the game is not over."""
    for a, b, c in LINES:
        if board[a] == board[b] == board[c]:
            return 1 if board[a] == MARKS[1] else 2
    if any(isValid(position) for position in board):
        return None
    return 0


def askName(default: str) -> str:
    return input(f"{default}'s name: ").strip() or default


def askCoinCall() -> int:
    while True:
        line = input("Enter 0 for heads, 1 for tails: ").strip().lower()
        if line in ["0", "h", "head", "heads"]:
            return 0
        if line in ["1", "t", "tail", "tails"]:
            return 1
        if line != "":
            print("That is neither heads nor tails.")


def askMove(name: str) -> int:
    """The extra credit: say why a move is invalid, and ask the same player again."""
    while True:
        line = input(f"{name} next move: {MARKS[player]} = ").strip()
        try:
            position = int(line)
        except ValueError:
            if line != "":
                print("That is not a number. Enter one digit, from 1 to 9.")
            continue
        if isValid(position):
            return position
        if position in board:
            print(f"Square {position} is taken.")
        else:
            print("That number is not from 1 to 9.")


def disambiguateName(names: dict[int, str], player: int) -> str:
    """The mark is added only when both players have the same name."""
    if names[1] == names[2]:
        return f"{names[player]} ({MARKS[player]})"
    return names[player]


def playGame() -> None:
    global player
    print("***************\n* TIC TAC TOE *\n***************")
    names = {1: askName("Player1"), 2: askName("Player2")}

    print(f"\n{names[1]}, choose Head or Tail")
    call = askCoinCall()
    coin = flipCoin()
    player = 1 if coin == call else 2
    coinFace = "Head" if coin == 0 else "Tail"
    print(f"{coinFace}! {disambiguateName(names, player)} makes the first move")

    print("\n*** GAME STARTS ***")
    print(f"{names[1]}: '{MARKS[1]}'")
    print(f"{names[2]}: '{MARKS[2]}'")
    printBoard()

    ending = None
    while ending is None:
        move(askMove(names[player]))
        printBoard()
        ending = checkStatus()
        player = 2 if player == 1 else 1

    print("Tie" if ending == 0 else f"{disambiguateName(names, ending)} wins!")
    print("Game over!")


if __name__ == "__main__":
    try:
        playGame()
    except EOFError:
        print()
        sys.exit("error: The input ended before the game did.")
