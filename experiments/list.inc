// Every experiment, by its folder and namespace, which defines experiment().
EXPERIMENT(bandit)
EXPERIMENT(sell_wait)
