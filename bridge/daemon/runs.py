"""One run after another on the same desk: starts what the menu asks for, and keeps each run's results."""

import logging
from queue import SimpleQueue
from threading import Thread

from bridge.cab.cab import Cab
from bridge.config import Config
from bridge.daemon.bests import Contest, PersonalBests
from bridge.daemon.builder import Failure, without_folders
from bridge.daemon.daemon import Output
from bridge.daemon.library import Stock, take_stock
from bridge.daemon.loading import GameRun, Loading, OwnRun, changed_train
from bridge.daemon.log_output import log_results
from bridge.errors import printable
from bridge.files.places import config_folder
from bridge.frame import CabFrame
from bridge.loop import Loop
from bridge.menus import Selection
from bridge.recording.entries import Listing, NewRun, Refusal
from bridge.recording.writer import Recorder
from bridge.results import Best, Results
from bridge.views.captions import totals_text
lazy from bridge.daemon.game_output import GameOutput

log = logging.getLogger(__name__)

MAX_PROBLEM_CHARACTERS = 300


class Runs(Output):
    """Starts and ends runs. Threads do the loading, but the cab and recording change only after a tick."""

    def __init__(
        self, config: Config, cab: Cab, run: OwnRun | GameRun, loop: Loop, bests: PersonalBests | None
    ) -> None:
        assert cab.menu
        self._config, self._cab, self._menu, self._loop, self._bests = config, cab, cab.menu, loop, bests
        self._run, self._set_on = run, changed_train(config, run)
        self._last_own = run if isinstance(run, OwnRun) else None
        self._recorder: Recorder | None = None
        self._games: list[GameOutput] = []  # games still being left, then the one being followed
        self._stock: Stock | None = None
        self._loading: Loading | None = None
        self._stocks: SimpleQueue[Stock] = SimpleQueue()
        self._loaded: SimpleQueue[tuple[Loading, OwnRun | GameRun | Failure]] = SimpleQueue()
        self._menu_was_open = False
        self._logged: Results | None = None
        self._contest: Contest | None = None

    def enter_contest(self) -> tuple[Best, ...] | None:
        """Sets and returns the bests to beat. None under autodrive or `--emulate`, and for a game."""
        run, self._contest = self._run, None
        if not (self._bests and isinstance(run, OwnRun)) or run.duty.autodrive or self._config.emulate:
            return None
        self._contest = run.contest
        run.source.scorecard.compete_with(bests := self._bests.of(self._contest))
        return bests

    def begin(self, recorder: Recorder | None) -> None:
        self._recorder = recorder
        self._announce()
        self._take_stock()

    def _announce(self) -> None:
        run = self._run
        if isinstance(run, OwnRun):
            log.info("%s on %s", run.duty.train.name, run.source.route_name)
        else:
            self._games.append(GameOutput(run.source, run.endpoint, self._cab, self._loop, self._recorder))

    def _take_stock(self) -> None:
        Thread(target=lambda: self._stocks.put(take_stock(self._config)), daemon=True).start()

    def follow(self) -> None:
        for game in self._games:
            game.follow()

    def show(self, frame: CabFrame) -> None:
        if self._games:
            for game in self._games:
                game.show(frame)
            self._games = [game for game in self._games if not game.has_left]
        if isinstance(self._run, OwnRun) and self._run.source.scorecard.is_sealed:
            self._keep_bests(self._run)
            if frame.totals and self._run.source.journey.lap_just_ended:
                self._log_results(self._run.source.scorecard.results(of_lap=True))
        if frame.menu and not self._menu_was_open:  # relist the files, since one may have been added
            self._take_stock()
        self._menu_was_open = frame.menu is not None
        self._follow_stock()
        self._follow_request()

    def _follow_stock(self) -> None:
        while not self._stocks.empty():
            self._stock = self._stocks.get()
            if self._stock.library != self._menu.library:
                self._menu.library = self._stock.library
                if self._recorder:
                    self._recorder.add(Listing(self._cab.ticks, self._stock.library))

    def _follow_request(self) -> None:
        request = self._menu.request
        if self._loading and self._loading.request is not request:
            self._loading.cancel()
            self._loading = None
        if request and self._stock and not self._loading:
            self._loading = job = Loading(request, self._config, self._stock, self._set_on, self._last_own)
            Thread(target=lambda: self._loaded.put((job, job.load())), daemon=True).start()
        while not self._loaded.empty():
            loading, outcome = self._loaded.get()
            if loading is self._loading:
                self._loading = None
                if isinstance(outcome, Failure):
                    self._refuse(outcome)
                else:
                    self._start(outcome, loading.request.selection)

    def _refuse(self, failure: Failure) -> None:
        log.warning("%s", failure.message)
        problem = printable(without_folders(failure, config_folder()))[:MAX_PROBLEM_CHARACTERS]
        self._cab.refuse(problem)
        if self._recorder:
            self._recorder.add(Refusal(self._cab.ticks, problem))

    def _start(self, run: OwnRun | GameRun, selection: Selection) -> None:
        self._end_run()
        if isinstance(self._run, OwnRun):
            self._log_results(self._run.source.scorecard.results())
        self._run = run
        bests = self.enter_contest()
        if isinstance(run, OwnRun):
            if self._recorder and not (self._last_own and self._last_own.route.json is run.route.json):
                self._recorder.new_route(run.route.json)
            self._last_own, entry = run, NewRun(self._cab.ticks, selection, run.duty, bests=bests)
        else:
            entry = NewRun(self._cab.ticks, selection, game=run.source.setup)
        if self._recorder:
            self._recorder.add(entry)
        self._cab.start(run.source, selection)
        self._announce()

    def _end_run(self) -> None:
        for game in self._games:
            game.leave()
        if isinstance(self._run, OwnRun):
            self._run.source.scorecard.seal()
            self._keep_bests(self._run)

    def _keep_bests(self, run: OwnRun) -> None:
        scorecard = run.source.scorecard
        if scorecard.new_bests and self._bests and self._contest:
            self._bests.add(self._contest, scorecard.new_bests)
            scorecard.new_bests = []

    def _log_results(self, results: Results) -> None:
        """Logs the results once, though both the end of the line and the end of the run ask for it."""
        if results.rows and not (self._logged and self._logged.sections == results.sections):
            log_results(results, self._config.shown_units)
            self._logged = results

    def report(self, log_was_hidden: bool) -> None:
        """Logs the final results on exit, once the terminal cab has given the screen back."""
        if log_was_hidden:
            self._logged = None
        if results := self._menu.results:
            self._log_results(results)
        # Under an earlier run's table, this run's "Penalties 0" would contradict it.
        if isinstance(self._run, OwnRun) and (not results or self._run.source.scorecard.results().rows):
            log.info("%s", totals_text(self._run.source.judge.totals(), self._config.shown_units))

    def close(self) -> None:
        if self._loading:
            self._loading.cancel()
        self._end_run()
        for game in self._games:
            game.close()
