"""The menu's pages. The menu only requests a new run; the old run stays until the daemon has loaded it."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from msgspec.structs import replace

from bridge.menus import Action, Choice, Library, MenuRow, MenuView, Page, RunRequest, RunState, Selection
from bridge.results import SHOWN_ROWS, Results

Move = Literal["next", "previous", "choose", "back"]


class _Item(NamedTuple):
    row: MenuRow
    leads_to: Page | RunRequest | None  # None goes back


class _Items(NamedTuple):
    """A page's items, made on demand: a route may have more stations than can be listed within a tick."""

    length: int
    at: Callable[[int], _Item]


def _listed(*items: _Item) -> _Items:
    return _Items(len(items), items.__getitem__)


def _with_way_back(length: int, at: Callable[[int], _Item]) -> _Items:
    """Adds a Back row, since not every controller has a button to spare for going back."""
    return _Items(length + 1, lambda index: at(index) if index < length else _Item(MenuRow("back"), None))


class Menu:
    """While `page` is "loading", `request` is the run that is wanted."""

    def __init__(
        self, selection: Selection, run_state: Callable[[], RunState | None], is_emulating: Callable[[], bool]
    ) -> None:
        self.selection, self._run_state, self.is_emulating = selection, run_state, is_emulating
        self.library = Library()
        self._trail: list[tuple[Page, int]] = []  # each page that has been entered, and its cursor
        self._chosen: tuple[MenuRow, RunRequest] | None = None
        self._earlier_results: Results | None = None
        self._problem = ""

    @property
    def page(self) -> Page | None:
        return self._trail[-1][0] if self._trail else None

    @property
    def request(self) -> RunRequest | None:
        return self._chosen[1] if self._chosen and self.page == "loading" else None

    @property
    def results(self) -> Results | None:
        """This run's results or, until it has any, those of the last run that had some."""
        run = self._run_state()
        return run.results if run and run.results.rows else self._earlier_results

    def open(self) -> None:
        self._trail = [("main", 0)]

    def close(self) -> None:
        self._trail, self._problem = [], ""

    def end_run(self, selection: Selection) -> None:
        """Keeps the results and closes the menu. Called just before the next run starts."""
        self._earlier_results, self.selection = self.results, selection
        self.close()

    def refuse(self, problem: str) -> None:
        if self.page == "loading":
            self._problem = problem
            self._trail[-1:] = [] if self._trail[:-1] else [("main", 0)]

    def restart(self, is_sure: bool) -> None:
        """Handles a restart button. Does nothing in a game, which cannot be restarted from here."""
        if self._run_state():
            self._pursue(self._restart_item(), is_sure)

    def move(self, move: Move) -> None:
        (page, cursor), self._problem = self._trail[-1], ""
        length = self.results.pages if page == "results" and self.results else self._items(page).length
        if move in ("next", "previous"):
            self._trail[-1] = page, (cursor + (1 if move == "next" else -1)) % length
        elif move == "back" or page == "results":
            self._trail.pop()
        else:
            self._pursue(self._items(page).at(min(cursor, length - 1)), is_sure=page == "confirm")

    def _pursue(self, item: _Item, is_sure: bool) -> None:
        if item.leads_to is None:
            self._trail.pop()
        elif not isinstance(item.leads_to, RunRequest):
            self._trail.append((item.leads_to, self._current_index(item.leads_to)))
        elif self.page == "confirm":
            self._trail[-1] = "loading", 0
        else:
            self._chosen, run = (item.row, item.leads_to), self._run_state()
            has_nothing_to_lose = run is not None and not run.is_under_way
            self._trail.append(("loading" if is_sure or has_nothing_to_lose else "confirm", 0))

    def _request(self, action: Action, **changes: object) -> RunRequest:
        selection = replace(self.selection, **{"game": ""} | changes)
        return RunRequest(action, selection, selection.station)

    def _restart_item(self) -> _Item:
        run = self._run_state()
        name = run.station_name(self.selection.station) if run and run.possible_starts else ""
        return _Item(MenuRow("restart", name), self._request("restart"))

    def _main_items(self) -> _Items:
        run, selection = self._run_state(), self.selection
        items = [_Item(MenuRow("resume"), None)]
        if run and run.possible_starts:
            retry = RunRequest("retry", selection, run.last_left)
            items.append(_Item(MenuRow("retry", run.station_name(run.last_left)), retry))
        if run:
            items.append(self._restart_item())
        if self.results:
            items.append(_Item(MenuRow("results"), "results"))
        items.append(_Item(MenuRow("route", run.results.route if run else ""), "route"))
        if run and run.possible_starts > 1:
            items.append(_Item(MenuRow("station", run.station_name(selection.station)), "station"))
        items.append(_Item(MenuRow("train", run.results.train if run else ""), "train"))
        # Autodrive's handles would reach an emulated game, whose train it cannot see.
        if run and (selection.autodrive or not self.is_emulating()):
            switched = self._request("autodrive", autodrive=not selection.autodrive)
            items.append(_Item(MenuRow("autodrive", "on" if selection.autodrive else "off"), switched))
        if self.library.games:
            name = next((each.title for each in self.library.games if each.key == selection.game), "")
            items.append(_Item(MenuRow("game", name), "game"))
        return _listed(*items)

    def _choices(self, page: Literal["route", "train", "game"]) -> tuple[Choice, ...]:
        library = self.library
        the_routes_own = Choice("", "")
        return {"route": library.routes, "train": (the_routes_own, *library.trains), "game": library.games}[
            page
        ]

    def _choice_item(self, page: Literal["route", "train", "game"], choice: Choice) -> _Item:
        is_same = choice.key == getattr(self.selection, page)
        is_current = is_same and (page == "game" or not self.selection.game)
        row = MenuRow(page, choice.title, choice.key * choice.is_file, is_current)
        changes: dict[str, object] = {page: choice.key}
        if page == "route":
            changes["station"] = 0
        return _Item(row, self._request(page, **changes))

    def _station_item(self, run: RunState, station: int) -> _Item:
        row = MenuRow("station", run.station_name(station), is_current=station == self.selection.station)
        return _Item(row, self._request("station", station=station))

    def _items(self, page: Page) -> _Items:
        if page == "route" or page == "train" or page == "game":
            choices = self._choices(page)
            return _with_way_back(len(choices), lambda index: self._choice_item(page, choices[index]))
        if page == "station" and (run := self._run_state()):
            return _with_way_back(run.possible_starts, lambda index: self._station_item(run, index))
        if page == "confirm" and self._chosen:  # "no" comes first, so that a double press ends nothing
            return _listed(_Item(MenuRow("no"), None), _Item(MenuRow("yes"), self._chosen[1]))
        return _listed(_Item(MenuRow("cancel"), None)) if page == "loading" else self._main_items()

    def _current_index(self, page: Page) -> int:
        if page == "route" or page == "train" or page == "game":
            keys = [choice.key for choice in self._choices(page)]
            return keys.index(key) if (key := getattr(self.selection, page)) in keys else 0
        return self.selection.station if page == "station" else 0

    def view(self) -> MenuView | None:
        if not self._trail:
            return None
        page, cursor = self._trail[-1]
        if page == "results" and self.results:
            return MenuView(page=page, results=self.results.page(cursor))
        length, item_at = self._items(page)
        cursor = min(cursor, length - 1)  # a list may shrink while it is shown
        first = max(min(cursor - SHOWN_ROWS // 2, length - SHOWN_ROWS), 0)
        return MenuView(
            page=page,
            rows=tuple(item_at(index).row for index in range(first, min(first + SHOWN_ROWS, length))),
            first_row=first,
            row_count=length,
            cursor=cursor,
            chosen=self._chosen[0] if self._chosen and page in ("confirm", "loading") else None,
            problem=self._problem,
        )
