from minicomm.demos import run_demo


def test_the_svm_nears_the_best_rule_where_the_nearest_mean_fails(tmp_path):
    accuracy, baseline, best = run_demo("svm", tmp_path).values()
    assert accuracy > best - 0.01 and baseline < accuracy - 0.1
    assert (tmp_path / "svm.png").stat().st_size
