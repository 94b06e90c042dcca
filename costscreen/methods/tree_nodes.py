"""A fitted tree as the nodes of a flowchart."""

from costscreen.models.calibration import Calibration
from costscreen.models.tree import BinnedTerms, Tree
from costscreen.screens import Node


def flowchart_nodes(tree: Tree, binned: BinnedTerms, calibration: Calibration) -> tuple[Node, ...]:
    reached, nodes = [0], []
    for heap in reached:
        risk = float(calibration.risk(tree.score[heap]))
        if tree.column[heap] < 0:
            nodes.append(Node(risk))
        else:
            question = binned.question(tree.column[heap], tree.first_yes[heap])
            nodes.append(Node(risk, question, yes=len(reached) + 1, no=len(reached)))
            reached += [2 * heap + 1, 2 * heap + 2]
    return tuple(nodes)
