"""What the example does not use. It needs the package to be installed."""

import ast
import unittest
from pathlib import Path

import pathema

PLAY = """area A  sensor bell  action hum(?to:character, pitch: 2)
character Rui in A
character Ann in A {
  has friend:any = none  on sensor bell -> desirability 3  goal g { do hum(Rui) }
}"""


class Package(unittest.TestCase):
    def test_values_come_back_as_they_went(self) -> None:
        mind = pathema.Mind(pathema.Play.from_files({"main.play": PLAY}))
        for value in (True, 1.5, "Rui", pathema.Entity("Rui"), None):
            mind.set("Ann", "friend", value)
            mind.step(0)
            found = mind.read("Ann", "friend")
            self.assertEqual((found, type(found)), (value, type(value)))

    def test_orders_feelings_and_errors(self) -> None:
        mind = pathema.Mind(pathema.Play.from_text(PLAY))
        mind.press("bell")
        (order,) = mind.step(0)
        assert isinstance(order, pathema.Direct)
        self.assertEqual((order.objects, order.options), ([pathema.Entity("Rui")], {"pitch": 2}))
        joy = {"name": "joy", "toward": None, "intensity": 3}
        self.assertEqual(mind.inspect("Ann")["emotions"], [joy])
        self.assertRaisesRegex(pathema.Error, "`bell`", mind.press, "bel")

    def test_a_rehearsal_is_a_list_of_records(self) -> None:
        story = pathema.Play.from_text(PLAY).rehearse(0, 3000)
        self.assertEqual([it["time"] for it in story if it["type"] == "directive"], [0, 1, 2])

    def test_the_stubs_have_every_name(self) -> None:
        stubs = ast.parse(Path(__file__).with_name("pathema.pyi").read_text())
        classes = {it.name: it.body for it in stubs.body if isinstance(it, ast.ClassDef)}
        self.assertEqual(set(classes), set(vars(pathema)["__all__"]))
        for name in set(classes) - {"Error"}:
            stated = {
                getattr(it, "name", None) or ast.unparse(it).split(":")[0] for it in classes[name]
            }
            found = {it for it in vars(getattr(pathema, name)) if not it.startswith("_")}
            self.assertEqual(stated - {"__new__"}, found)


if __name__ == "__main__":
    unittest.main()
