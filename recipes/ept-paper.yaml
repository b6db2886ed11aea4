# Plain EPT on PEN, the baseline of Kim et al. (2022), with the learning rate of their Table 8.
architecture: nept
backbone: google/electra-base-discriminator
config: {language: en, noun_operators: false}
train: [{name: pen}]
dev: [{name: pen}]
epochs: 500
batch_size: 16
optimizer: lamb
trainer:
  learning_rate: 0.00088
  adam_epsilon: 1.0e-12
  warmup_steps: 0.02  # 10 epochs of 500
  max_grad_norm: 10.0
  eval_steps: 0.02
  load_best_model_at_end: false  # the authors keep the last epoch
  seed: 1
output_dir: runs/ept-paper
