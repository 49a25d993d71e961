"""Each fast kernel against a plain dense version of its equation, in value and gradient."""

import numpy as np
import pytest
import scipy.sparse as sp
import torch
from scipy.optimize import nnls
from torch.distributions import Bernoulli, Normal, kl_divergence
from torch.nn.functional import cosine_similarity
from torch.testing import assert_close

from lantm_core.models.kernels import Sparse, word_log_likelihood
from lantm_core.models.lantm import loss
from lantm_core.models.lantm.batches import sampled_view, whole_view
from lantm_core.models.lantm.graph import Graph, symmetrically_normalised
from lantm_core.models.lantm.network import Encoder, Gaussian, initialised
from lantm_core.models.lantm.nmf import fold_in
from lantm_core.models.lantm.paper import PaperEncoder
from lantm_core.numerics.matrices import undirected_graph

D, V, K = 12, 17, 4
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=needs_gpu)])
def device(request):
    return torch.device(request.param)


def counts():
    dense = np.random.default_rng(0).poisson(0.5, (D, V)).astype(np.float32)
    dense[3], dense[:, 5] = 0, 0
    return sp.csr_matrix(dense)


def links():
    """The last document is isolated."""
    return undirected_graph(np.random.default_rng(0).integers(D - 1, size=(20, 2)), D)


def dense(matrix, device):
    return torch.tensor(matrix.toarray(), dtype=torch.float32, device=device)


def random(rows, columns, device, seed=0):
    values = torch.rand(rows, columns, generator=torch.Generator().manual_seed(seed))
    return values.to(device).requires_grad_()


def normalised(adjacency):
    scale = adjacency.sum(1).rsqrt().nan_to_num(posinf=0)
    return scale[:, None] * adjacency * scale


def assert_agree(fast, plain, inputs, tolerance=1e-4):
    assert_close(fast, plain, atol=tolerance, rtol=tolerance)
    gradients = [
        torch.autograd.grad(
            result.square().sum().sqrt(), inputs, retain_graph=True, materialize_grads=True
        )
        for result in (fast, plain)
    ]
    assert_close(*gradients, atol=tolerance, rtol=tolerance)


def test_product(device):
    weights = random(V, K, device)
    fast = Sparse.from_scipy(counts(), device) @ weights
    assert_agree(fast, dense(counts(), device) @ weights, [weights])


def test_taking_rows(device):
    rows = [7, 3, 0, 7]
    taken = Sparse.from_scipy(counts(), device).take(
        torch.tensor(rows, device=device), counts()[rows].nnz
    )
    assert_close(taken.times(torch.eye(V, device=device)), dense(counts()[rows], device))


def test_word_likelihood_is_equation_5(device):
    theta, phi = random(D, K, device), random(V, K, device, seed=1)
    plain = (dense(counts(), device) * (theta @ phi.T).log()).sum()
    fast = word_log_likelihood(Sparse.from_scipy(counts(), device), theta, phi)
    assert_agree(fast, plain, [theta, phi])


def test_link_likelihood_is_equation_6(device):
    thetas = [random(D, 3 * K, device, seed) for seed in range(3)]
    linked, unlinked = (Bernoulli(cosine_similarity(thetas[0], other)) for other in thetas[1:])
    ones = torch.ones(D, device=device)
    plain = linked.log_prob(ones).sum() + unlinked.log_prob(0 * ones).sum()
    assert_agree(loss.sampled_link_log_likelihood(*thetas), plain, thetas, tolerance=5e-3)


def test_divergence_is_equation_9(device):
    mean, log_variance = random(D, K, device), random(D, K, device, seed=1)
    plain = kl_divergence(Normal(mean, log_variance.exp().sqrt()), Normal(0, 1)).sum()
    assert_agree(loss.divergence(Gaussian(mean, log_variance)), plain, [mean, log_variance])


def test_encoder_is_equations_10_and_12(device):
    net, xi, elu = initialised(lambda: Encoder(K), 0, device), 0.3, torch.nn.functional.elu
    shares = random(D, K, device).detach()
    view = whole_view(shares, shares, Graph.from_links(links(), device))
    adjacency = normalised(dense(links() + sp.eye(D), device))
    z, h = elu(net.mlp(shares.sqrt())), elu(adjacency @ shares.sqrt() @ net.gcn.weight.T)
    z = elu(net.layer.mlp(xi * h + (1 - xi) * z))
    h = elu(adjacency @ h @ net.layer.gcn.lin.weight.T)
    fast = torch.cat(net(view.own, view.around, view.adjacency, xi), dim=1)
    assert_agree(fast, net.head(xi * h + (1 - xi) * z), list(net.parameters()))


def test_paper_encoder_is_equations_10_to_13(device):
    net, xi = initialised(lambda: PaperEncoder(V, K), 0, device), 0.3
    x, adjacency = dense(counts(), device), normalised(dense(links(), device))
    z, h = net.mlp(x).sigmoid(), (adjacency @ x @ net.gcn.weight.T).sigmoid()
    for layer in net.layers:
        z = layer.mlp(xi * h + (1 - xi) * z).sigmoid()
        h = (adjacency @ h @ layer.gcn.lin.weight.T).sigmoid()
    sparse = symmetrically_normalised(Sparse.from_scipy(links(), device))
    mean, log_variance = net(Sparse.from_scipy(counts(), device), sparse, xi)
    fast = torch.cat([mean, log_variance.exp()], dim=1)
    assert_agree(fast, net.head(z).sigmoid(), list(net.parameters()))


def test_spreading_and_its_transpose(device):
    looped, identity = dense(links() + sp.eye(D), device), torch.eye(D, device=device)
    walk, graph = looped / looped.sum(1, keepdim=True), Graph.from_links(links(), device)
    plain = 0.3 * identity + 0.7 * walk @ (0.3 * identity + 0.7 * walk)
    assert_close(graph.spread(identity, 0.7, 2), plain)
    assert_close(graph.spread(identity, 0.7, 2, backwards=True), plain.T)


def test_sampled_neighbours_are_unbiased(device):
    graph, shares, draws = Graph.from_links(links(), device), random(D, K, device).detach(), 4_000
    whole, targets = whole_view(shares, shares, graph), torch.arange(D, device=device).repeat(draws)
    view = sampled_view(whole, graph, targets, torch.Generator(device).manual_seed(0))
    estimate = view.adjacency.times(view.around).view(draws, D, K).mean(0)
    assert_close(estimate, graph.adjacency.times(whole.around), atol=0.01, rtol=0)
    assert_close(view.around[:D], whole.around)


def test_fold_in_is_non_negative_least_squares(device):
    basis = random(K, V, device).detach() ** 6
    plain = [nnls(basis.T.cpu().numpy(), row)[0] for row in counts().toarray()]
    fast = fold_in(dense(counts(), device) @ basis.T, basis)
    np.testing.assert_allclose(fast.cpu(), plain, atol=1e-3)
