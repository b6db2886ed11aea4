# The shipped Korean model, last stage: reworded problems. Run nept-small-ko-stage1.yaml to -stage5.yaml first.
# No stage sees a Noun-MWP problem.
start_from: runs/nept-small-ko-stage5/final
config:
  ranking_weights: {text: 1.0, repeated_candidates: -10.0}
train:
  - {name: written-drills-ko}
  - {name: written-quiz-ko, weight: 1.3}
  - {name: written-workbook-ko, weight: 1.3}
  - {name: written-noun-ko, weight: 1.3}
  - {name: generated-noun-ko, weight: 0.35}
dev:
  - {name: written-quiz-ko}
  - {name: written-noun-ko}
augmentation: {rename_rate: 0.65, renumber_rate: 0.8, reverse_rate: 0.5, restyle_rate: 0.8}
epochs: 14
batch_size: 24
encoder_learning_rate: 1.8e-4
frozen_layers: 2
trainer:
  max_steps: 4500
  learning_rate: 5.0e-4
  lr_scheduler_type: warmup_stable_decay
  lr_scheduler_kwargs: {num_decay_steps: 3000, decay_type: linear}
  warmup_steps: 30
  adam_beta2: 0.98
  weight_decay: 0.05
  max_grad_norm: 10.0
  eval_strategy: "no"
  load_best_model_at_end: false
  save_steps: 200
  seed: 6
calibrate: true
save_half: true
output_dir: runs/nept-small-ko
