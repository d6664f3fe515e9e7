from ddad_gui.studies.mwis.settings import MWIS
from tests.ddad_gui.studies.look import Look, holding
from tests.engine.mwis.helpers import SINGLE_POINT


def test_a_value_is_computed_again_just_when_what_it_read_has_changed():
    look, computed = Look(holding(MWIS, SINGLE_POINT).with_settings(MWIS, solver_seconds=0)), []

    def value(**view):
        scene = look.after(look.workspace.with_view(MWIS, **view)).scene

        def inner():
            return scene.view.boundaries and scene.view.step

        def outer():
            computed.append(view)
            return scene.memo("inner", inner)

        scene.memo("inner", inner)  # so that `outer` reads the view only through a value that is kept
        return scene.memo("outer", outer)

    assert [value(), value(step=3), value(stability=True)] == [False] * 3
    assert len(computed) == 1
    assert [value(boundaries=True, step=3), value(boundaries=True, step=2), value()] == [3, 2, False]
