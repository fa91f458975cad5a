"""The Python module."""

import ast
import copy
import doctest
import io
import os
import pickle
import random
import shutil
import signal
import sys
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import ferz
from support import KIWIPETE, SOURCE, InScratchFolder, ferz_json, run, write_rules


class Boards(unittest.TestCase):
    def test_a_game_to_its_end(self):
        board = ferz.Board()
        self.assertEqual((board.turn, board.legal_moves.count(), board.result()), ("white", 20, "*"))
        self.assertIn(ferz.Move.from_uci("g1f3"), board.legal_moves)
        board.push_line("1. f3 e5 2. g2g4")
        self.assertEqual((board.san("d8h4"), board.lan("Qh4"), board.uci("Qh4")), ("Qh4#", "Qd8-h4#", "d8h4"))
        self.assertTrue(board.gives_check("Qh4"))
        move = board.push_san("Qh4#")
        self.assertEqual((move.from_square, move.to_square, move.piece), (59, 31, "Queen"))
        outcome = board.outcome()
        self.assertEqual((outcome.winner, outcome.result(), outcome.termination), ("black", "0-1", "checkmate"))
        self.assertTrue(board.is_game_over() and board.is_check() and not board.legal_moves)
        self.assertEqual(board.pop(), move)
        self.assertEqual([str(move) for move in board.move_stack], ["f2f3", "e7e5", "g2g4"])
        self.assertEqual(board.root(), ferz.Board())

    def test_a_claim_ends_a_game_only_when_asked(self):
        board = ferz.Board()
        board.push_line("Nf3 Nf6 Ng1 Ng8 " * 2)
        self.assertEqual(board.position_hash(), ferz.Board().position_hash())
        self.assertTrue(board.is_repetition() and board.is_game_over(claim_draw=True))
        self.assertEqual((board.outcome(), board.result(claim_draw=True)), (None, "1/2-1/2"))
        self.assertFalse(board.copy(stack=False).is_repetition())

    def test_a_game_that_nobody_claims_still_ends(self):
        board = ferz.Board()
        board.push_line("Nf3 Nf6 Ng1 Ng8 " * 4)
        self.assertTrue(board.is_game_over())
        self.assertEqual((board.result(), board.outcome().is_claim), ("1/2-1/2", False))

    def test_pieces_and_pockets(self):
        board = ferz.Board("crazyhouse")
        board.push_line("e4 d5")
        self.assertEqual((board.is_capture("exd5"), board.is_capture("e5")), (True, False))
        board.push_line("exd5 Nf6")
        self.assertEqual((board.pocket("white"), board.pocket("black")), ({"Pawn": 1}, {}))
        self.assertEqual((board.piece_at("f6").symbol(), board.piece_at("f6").color), ("n", "black"))
        self.assertEqual((board.piece_at("e4"), len(board.piece_map())), (None, 31))
        drop = board.parse_san("P@e4")
        self.assertEqual((drop.from_square, board.variant.square_name(drop.to_square)), (None, "e4"))

    def test_a_refusal_changes_nothing(self):
        board = ferz.Board()
        stale = board.push("e4")
        before = board.fen()
        for bad in (stale, "e7e4", "Zz9", "", ferz.Board("shogi").legal_moves[0]):
            self.assertFalse(board.is_legal(bad))
            self.assertRaises(ferz.IllegalMoveError, board.push, bad)
        self.assertRaisesRegex(ferz.IllegalMoveError, "ply 3", board.push_line, "e5 Nf3 Nf3")
        self.assertRaises(ferz.FenError, board.set_fen, "8/8/8 w")
        for call, argument in (
            (board.push, "e5\0junk"),
            (board.perft, -1),
            (board.perft, 2**32 + 1),
            (board.piece_at, 64),
            (board.piece_at, "i1"),
            (board.pocket, "green"),
        ):
            self.assertRaises(ferz.InputError, call, argument)
        self.assertEqual((board.fen(), board.move_stack), (before, [stale]))
        self.assertRaises(IndexError, ferz.Board().pop)

    def test_random_games_agree_with_the_command(self):
        for name in ("shogi", "alice", "glinski", "four-seasons", "alfonso-dice", "assassin-sittuyin"):
            with self.subTest(name):
                board, chooser = ferz.Board(ferz.Variant(name, backend="interp")), random.Random(1)
                while len(board.move_stack) < 12 and not board.is_game_over():
                    board.push(board.san(chooser.choice(board.legal_moves)))
                played = ["--moves", " ".join(map(str, board.move_stack))]
                shown = ferz_json("show", name, *played)
                ours = (board.fen(), board.turn, sorted(map(str, board.legal_moves)), board.result())
                self.assertEqual(ours, (shown["fen"], shown["to_move"], shown["moves"], shown["result"]))
                seen = ferz_json("show", name, *played, "--as", board.turn)
                self.assertEqual(board.fen(seen_by=board.turn), seen["fen"])
                self.assertEqual(pickle.loads(pickle.dumps(board)), board)

    def test_a_move_is_legal_just_when_its_text_is_read(self):
        board = ferz.Board("chess", "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 2")
        seen = [*ferz.Board().legal_moves, *ferz.Board("chess", KIWIPETE).legal_moves, *board.legal_moves]
        typed = ["e1h1", "e1a1", "b7b8", "b7b8k", "b7a8Q", "e5d6", "a1a1", "Ra2", "O-O", "0000"]
        for move in [*seen, *map(ferz.Move.from_uci, typed)]:
            try:
                read = board.parse_san(str(move))
            except ferz.IllegalMoveError:
                read = None
            self.assertEqual((board.is_legal(move), board.is_legal(str(move))), (bool(read),) * 2, move)
            if read:
                self.assertEqual((board.is_capture(move), board.uci(move)), ("x" in board.san(read), read.uci()))

    def test_the_legal_moves_follow_every_change(self):
        board = ferz.Board("chess", KIWIPETE)
        changes = [lambda: board.push("e2a6"), lambda: board.push("h3g2"), board.pop, board.pop]
        changes += [lambda: board.push("e1g1"), lambda: board.push_line("O-O Qxf6"), board.pop, board.pop, board.pop]
        for change in [*changes, lambda: board.push("a1b1"), board.reset, lambda: board.set_fen(KIWIPETE)]:
            change()
            fresh = ferz.Board("chess", board.fen())
            self.assertEqual(board.legal_moves, fresh.legal_moves)
            self.assertEqual(*([*filter(one.is_capture, fresh.legal_moves)] for one in (board, fresh)))

    def test_attacks(self):
        board = ferz.Board("chess", "4k3/4r3/8/8/8/2n5/4N3/4K3 w - - 0 1")

        def names(squares):
            return sorted(map(board.variant.square_name, squares))

        self.assertEqual(names(board.attacks("e2")), ["c1", "c3", "d4", "f4", "g1", "g3"])
        self.assertEqual((names(board.attackers("black", "e2")), board.attacks("a1")), (["c3", "e7"], frozenset()))
        self.assertEqual((board.is_attacked_by("black", "d1"), board.is_attacked_by("black", "e1")), (True, False))
        self.assertRaises(ferz.InputError, board.attackers, "red", 0)

    def test_a_picture_keeps_text_as_text(self):
        rules = """import paths
            game mine extends gardner { title "</title><script>&"; piece Odd "O" { moves leap(1, 3); glyph "<" } }"""
        board = ferz.Board(ferz.Variant.from_text(rules, backend="interp"), "4k/5/2O2/5/K4 w - - 0 1")
        picture = ElementTree.fromstring(board._repr_svg_())
        self.assertEqual({node.tag.partition("}")[2] for node in picture.iter()} & {"script", "style"}, set())
        texts = [node.text for node in picture.iter()]
        self.assertTrue({"</title><script>&", "<", "white Odd", "black King"} <= set(texts))
        blind = ferz.Board(ferz.Variant("kriegspiel", backend="interp"))
        self.assertEqual([blind.svg(seen_by=eyes).count("black Pawn") for eyes in ("white", None)], [0, 8])

    def test_pickles_of_the_first_release_open(self):
        move = pickle.loads(
            b"\x80\x02cferz._board\nMove\n)\x81](X\x04\x00\x00\x00e2e4K\x0cK\x1cX\x04\x00\x00\x00PawnNK\x01K\x07eb."
        )
        self.assertEqual((move.to_square, move.piece, ferz.Board().san(move)), (28, "Pawn", "e4"))
        self.assertEqual(pickle.loads(pickle.dumps(move, 0)).from_square, 12)

    def test_chance(self):
        self.assertTrue(ferz.Board(ferz.Variant("alfonso-dice", backend="interp")).awaits_chance())
        self.assertFalse(ferz.Board().awaits_chance())

    def test_copies_are_apart(self):
        board = ferz.Board()
        board.push("e4")
        for twin in (board.copy(), copy.copy(board), copy.deepcopy(board)):
            self.assertEqual(twin.pop().uci(), "e2e4")
        self.assertEqual(len(board.move_stack), 1)

    def test_the_functions_after_pyffish(self):
        fen = ferz.start_fen("xiangqi")
        self.assertEqual(len(ferz.legal_moves("xiangqi", fen, [])), 44)
        self.assertEqual(ferz.get_san_moves("chess", "startpos", ["e2e4", "f7f5", "d1h5"]), ["e4", "f5", "Qh5+"])
        self.assertTrue(ferz.gives_check("chess", "startpos", ["e2e4", "f7f5", "d1h5"]))
        self.assertTrue(ferz.is_capture("chess", "startpos", ["e2e4", "f7f5"], "e4f5"))
        self.assertEqual(ferz.get_san("chess", KIWIPETE, "e1g1"), "O-O")
        self.assertEqual(ferz.get_fen("chess", KIWIPETE, ["e1g1"]).split()[1:3], ["b", "kq"])
        self.assertEqual(ferz.game_result("chess", "startpos", ["f2f3", "e7e5", "g2g4", "d8h4"]), "0-1")
        self.assertEqual((ferz.validate_fen(fen, "xiangqi"), ferz.validate_fen(fen, "chess")), (True, False))
        self.assertIn("sittuyin", ferz.variants())


class Variants(InScratchFolder):
    def test_errors_have_their_place(self):
        with self.assertRaises(ferz.RulesError) as raised:
            ferz.Variant.from_text("game mine extends chess {\n  use no-such-rule\n}\n", path="mine.ferz")
        self.assertIn("mine.ferz:2:7: error:", str(raised.exception))
        first = pickle.loads(pickle.dumps(raised.exception)).diagnostics[0]
        self.assertEqual((first.severity, first.file, first.line, first.column), ("error", "mine.ferz", 2, 7))
        self.assertRaisesRegex(ferz.RulesError, "did you mean 'chess'", ferz.Board, "chses")
        self.assertRaisesRegex(ferz.RulesError, "no-such-option", ferz.Variant, "tepong", {"no-such-option": 1})

    def test_text_in_any_encoding(self):
        text = 'game mine extends gardner { title "Café" }'
        for given in (text, text.encode("utf-16"), text.encode("utf-8-sig")):
            self.assertEqual(ferz.Variant.from_text(given, backend="interp").title, "Café")

    def test_a_pickle_carries_imported_files_and_options(self):
        rules = write_rules(self.folder / "rules")
        expected = ferz_json("perft", rules, 5, "--set", "hill=true")["nodes"]
        saved = pickle.dumps(ferz.Variant(rules, {"hill": True}))
        shutil.rmtree(rules.parent)
        variant = pickle.loads(saved)
        self.assertEqual((variant.options["hill"], ferz.Board(variant).perft(5)), ("true", expected))

    def test_given_files_shut_out_the_disk(self):
        rules = write_rules(self.folder)
        with self.assertRaisesRegex(ferz.RulesError, "not among the files given"):
            ferz.Variant.from_text(rules.read_text(), path=rules, files={})


class Pgn(InScratchFolder):
    def test_an_authors_game_comes_back(self):
        rules = write_rules(self.folder)
        board = ferz.Board(ferz.Variant(rules, {"hill": True}, backend="interp"))
        board.push_line("Lc4 b3")
        tags = {"White": 'A "b" \\ c]', "Annotator": "x\n[Result", "Result": "0-1"}
        text = str(ferz.pgn.Game(board, tags))
        self.assertTrue(text.endswith("\n\n1. Lxc4 b3 0-1"), text)
        (self.folder / "game.pgn").write_text(text.replace("\n", "\r\n"), encoding="utf-16")
        (game,) = ferz.pgn.read_games(self.folder / "game.pgn", ferz.Variant(rules, backend="interp"))
        self.assertEqual((game.mainline_moves(), game.board().variant.options["hill"]), (board.move_stack, "true"))
        self.assertEqual((game.headers["White"], game.headers["Result"], str(game)), (tags["White"], "0-1", text))
        with self.assertRaisesRegex(ferz.InputError, r"game.pgn:\d+:\d+: there is no game 'llamas'"):
            ferz.pgn.read_game(self.folder / "game.pgn")
        self.assertRaisesRegex(ferz.InputError, "name of a tag", str, ferz.pgn.Game(board, {'A "b"] [C': "d"}))

    def test_a_bad_game_has_its_place_and_spares_the_rest(self):
        text = '1. e4 *\n\n[Event "2"]\n\n1. e4 e4 *\n\n[Variant "Crazyhouse"]\n\n1. e4 d5 2. exd5 Nf6 3. P@e6 1-0\n'
        errors = []
        games = list(ferz.pgn.read_games(io.StringIO(text), on_error=errors.append))
        self.assertEqual([game.final_board().peek().uci() for game in games], ["e2e4", "P@e6"])
        self.assertRegex(str(*errors), "^PGN:5:7: illegal move 'e4'")
        file = io.StringIO(text)
        self.assertEqual(ferz.pgn.read_game(file).headers["Result"], "*")
        self.assertRaises(ferz.IllegalMoveError, ferz.pgn.read_game, file)
        self.assertEqual((ferz.pgn.read_game(file).headers["Result"], ferz.pgn.read_game(file)), ("1-0", None))
        file.seek(0)
        self.assertEqual(len(ferz.pgn.read_game(file).mainline_moves()), 1)
        self.assertRaisesRegex(ferz.InputError, "StringIO", ferz.pgn.read_game, text)


class LongWork(InScratchFolder):
    def test_perft_on_several_threads_at_once(self):
        board = ferz.Board("chess", KIWIPETE)
        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(board.perft, range(5))), [1, 48, 2039, 97862, 4085603])
        self.assertEqual(ferz.Board().divide(3)[ferz.Move.from_uci("e2e4")], 600)

    def test_the_engine(self):
        board = ferz.Board("chess", "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1")
        engine = ferz.Engine(board.variant)
        best = engine.play(board, depth=8)
        self.assertEqual((best.move.uci(), best.mate, len(best.pv)), ("a1a6", 2, 3))
        self.assertEqual(len({line.move for line in engine.analyse(ferz.Board(), nodes=3000, multipv=3)}), 3)
        self.assertRaisesRegex(ferz.InputError, "needs", engine.play, board)
        self.assertRaisesRegex(ferz.InputError, "different variants", engine.play, ferz.Board("shogi"), depth=1)
        for move in best.pv:
            board.push(move)
        self.assertEqual(engine.analyse(board, depth=1), [])

    def test_ctrl_c_ends_endless_work(self):
        signal.signal(signal.SIGINT, signal.default_int_handler)
        board, engine = ferz.Board(), ferz.Engine()
        for work in (
            lambda: board.perft(14),
            lambda: engine.play(board, depth=120),
            lambda: ferz.perft(board, 14),
            lambda: ferz.solve(board, mate=20),
            lambda: ferz.table(board.variant, "KBNvK", tables=self.folder),
            lambda: ferz.train(board, output=self.folder / "weights", threads=1),
        ):
            with self.assertRaises(KeyboardInterrupt):
                threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
                work()
        self.assertEqual(board.perft(2), 400)

    def test_solving_equals_the_command(self):
        fen = "4k/5/3K1/5/R4 b - - 0 1"
        board = ferz.Board("gardner", fen)
        for options in ({"helpmate": 2}, {"helpmate": 1.5}, {"mate": 1}, {"tables": self.folder}):
            expected = ferz_json("solve", "gardner", "--fen", fen, *[f"--{name}={v}" for name, v in options.items()])
            solution = ferz.solve(board, **options)
            self.assertEqual(sorted(map(str, solution.keys)), expected["keys"])
            self.assertEqual((solution.proved, solution.result), (True, expected.get("result")))
        board.push_line(" ".join(map(str, solution.line)))
        self.assertEqual((board.result(), len(solution.line)), ("1-0", solution.plies))
        for options in ({"mate": 1, "selfmate": 1}, {"mate": 1.5}, {"mate": 0}, {"series": True}, {"time": 0}):
            self.assertRaises(ferz.InputError, ferz.solve, "gardner", **options)

    def test_a_table_equals_the_command(self):
        table = ferz.table("gardner", "KRvK", tables=self.folder)
        expected = ferz_json("table", "gardner", "KRvK", "-o", self.folder)
        self.assertEqual((expected["built"], table.file), ([], expected["file"]))
        self.assertEqual(table.tallies["black"].draws, expected["by_turn"][1]["draws"])
        self.assertEqual(
            [(player, win.moves) for player, win in table.longest.items()], [("white", expected["longest"]["moves"])]
        )
        self.assertRaises(ferz.InputError, ferz.table, "gardner", "KZvK", tables=self.folder)

    def test_training_gives_weights_that_an_engine_takes(self):
        shares = []
        result = ferz.train("gardner", minutes=0.02, output=self.folder / "w", threads=1, progress=shares.append)
        self.assertTrue(result.games > 0 and shares and shares == sorted(shares))
        board = ferz.Board("gardner")
        self.assertIn(ferz.Engine("gardner", weights=result.weights).play(board, depth=2).move, board.legal_moves)
        self.assertRaises(ferz.InputError, ferz.train, "gardner", minutes=0, output=self.folder / "w")

    def test_a_study_equals_the_command_and_resumes(self):
        journal = self.folder / "journal"
        plan = {"games": 12, "nodes": 200, "opening_plies": 2, "journal": journal}
        self.assertRaises(ZeroDivisionError, ferz.study, "gardner", **plan, progress=lambda share: share and 1 / 0)
        expected = ferz_json("study", "gardner", "--games", 12, "--nodes", 200, "--opening-plies", 2)
        self.assertEqual(ferz.study("gardner", **plan).summary, expected)
        self.assertRaisesRegex(ferz.InputError, "journal", ferz.study, "losalamos", **plan)
        self.assertRaises(ferz.InputError, ferz.study, "gardner", games=0)


class Module(InScratchFolder):
    def test_the_manual_is_true(self):
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        manual = str(SOURCE / "docs/play/python.md")
        for results in (doctest.testmod(ferz), doctest.testfile(manual, module_relative=False)):
            self.assertEqual((results.failed, results.attempted > 0), (0, True))

    def test_the_stub_declares_what_the_native_module_has(self):
        def public(names):
            return {name for name in names if not name.startswith("_")}

        def declared(body):
            return {
                node.target.id if isinstance(node, ast.AnnAssign) else getattr(node, "name", "_"): node for node in body
            }

        stub = declared(ast.parse(Path(ferz.__file__).with_name("_native.pyi").read_text()).body)
        self.assertEqual(public(stub), public(vars(ferz._native)))
        for name, node in stub.items():
            if isinstance(node, ast.ClassDef):
                self.assertEqual(public(declared(node.body)), public(vars(getattr(ferz._native, name))), name)

    def test_only_a_cluster_needs_dask(self):
        script = "import ferz; print(ferz.perft('chess', 3).nodes, flush=True); ferz.perft('chess', 4, scheduler='x')"
        self.assertEqual(run(sys.executable, "-S", "-c", script.rpartition(";")[0]), "8902\n")
        self.assertIn("python3-distributed", run(sys.executable, "-S", "-c", script, status=1))


if __name__ == "__main__":
    unittest.main()
