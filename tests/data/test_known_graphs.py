import networkx as nx
import pandas as pd

import mbcore


def test_the_t_cell_graph_is_the_published_consensus(shared):
    published = pd.read_csv(shared / "data" / "expression" / "sachs_edges_20.csv").iloc[:, :2]
    truth = mbcore.example("sachs-cytometry").truth
    arrows = {(a.lower(), b.lower()) for a, b in nx.relabel_nodes(truth, {"Plcg": "plc"}).edges}
    assert arrows == {(a.lower(), b.lower()) for a, b in published.to_numpy()}
    assert nx.is_directed_acyclic_graph(truth)
