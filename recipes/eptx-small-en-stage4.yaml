# The shipped English model, fourth stage: more written problems, at a constant learning rate.
start_from: runs/eptx-small-en-stage3/final
train:
  - {name: pen, weight: 1.2}
  - {name: written-numeric, weight: 1.2}
  - {name: written-stories, weight: 2.4}
  - {name: written-homework, weight: 1.2}
  - {name: generated-numeric, weight: 0.45}
  - {name: written-noun-en, weight: 1.2}
  - {name: written-noun-stories-en, weight: 1.2}
  - {name: generated-noun-en, weight: 0.6}
  - {name: written-declined}
augmentation: {phase2_rate: 0.45, swap_rate: 0.3, blur_rate: 0.15, cut_rate: 0.03}
epochs: 1
batch_size: 32
encoder_learning_rate: 1.7e-4
frozen_layers: 3
int8_products: true
trainer:
  learning_rate: 5.0e-4
  lr_scheduler_type: constant_with_warmup
  warmup_steps: 20
  adam_beta2: 0.98
  weight_decay: 0.01
  max_grad_norm: 10.0
  save_steps: 50
  seed: 4
output_dir: runs/eptx-small-en-stage4
