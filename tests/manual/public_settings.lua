-- Every flag, setting and option of a measurement that gpush has ever had. The script
-- scripts/dev/reference/write.lua adds new names and removes none, so losing a name fails a test.
return {
  flags = [[-e -l -i -v --backend -d --device --devices --cccl --clear-cache -b
    --benchmark -a --axis --list --min-samples --timeout --precision
    --threshold --flush --no-batch --profile --json --csv --md --html --plot -q
    --quiet --compare -h --help --version --tag --counters --precompile --jobs
    --jsonbin --resume --restart --state-limit --shard --merge --spread --slurm
    --sbatch --history --doctor]],
  settings = [[backend device cccl benchmark axis list quiet plot json csv md
    html min_samples timeout precision threshold flush batch profile tag
    counters precompile jobs jsonbin resume shard]],
  measurement = [[reset check elements bytes flush precision min_samples
    timeout sync uses_stream threshold tolerance interleave batch profile label
    outputs flops absolute_tolerance counters]],
}
