# N-EPT on MAWPS as in section 4.3 of Cha et al. (2022). For their EPT (T5) add config.noun_operators=false.
architecture: nept
backbone: google-t5/t5-base
encoder_config: {dropout_rate: 0.1}
config: {language: en, noun_operators: true, label_smoothing: 0.1, program_beams: 1}
processor: {instruction: "Solve the problem: "}
train: [{name: mawps-fold0}]
dev: [{name: mawps-fold0, split: test}]
epochs: 500
batch_size: 64
group_by_length: false
trainer:
  learning_rate: 3.0e-4
  lr_scheduler_type: constant_with_warmup
  warmup_steps: 0.01  # 5 epochs of 500
  weight_decay: 0.01
  max_grad_norm: 10.0
  eval_steps: 0.04  # every 20 epochs
  load_best_model_at_end: false  # the test part chooses nothing
output_dir: runs/nept-paper-mawps
