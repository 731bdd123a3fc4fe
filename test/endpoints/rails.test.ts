import { expect, test } from "bun:test";
import { namesIn, openSystem } from "./support.ts";

const controller = (path, name, ...actions) =>
  `=== ${path}_controller.rb\nclass ${name}Controller < Base\n${actions.map((action) => `  def ${action}; end\n`).join("")}end\n`;
const CONTROLLERS = [
  controller("app/controllers/photos", "Photos", "index", "show", "search", "mark_seen"),
  controller("app/controllers/api/photos", "Api::Photos", "index", "search"),
  controller("app/controllers/albums", "Albums", "index"),
  controller("app/controllers/categories", "Categories", "show"),
  controller("packs/billing/app/controllers/invoices", "Invoices", "index"),
].join("");

test.each([
  ["resources :photos, only: :index", "PhotosController.index"],
  ["resources :photos, only: :index, controller: 'albums'", "AlbumsController.index"],
  ["resources :photos, only: :index, module: :api", "Api.PhotosController.index"],
  ["resources :albums, only: :show", "AlbumsController"],
  ["resources :invoices, only: :index", "InvoicesController.index"],
  ["resource :photo, only: :show", "PhotosController.show"],
  ["resource :category, only: :show", "CategoriesController.show"],
  ["namespace :api do\n resources :photos, only: :index\n end", "Api.PhotosController.index"],
  ["namespace :api do\n get 'x', to: '/photos#index'\n end", "PhotosController.index"],
  ["namespace :api do\n resources :albums, only: :index\n end", null],
  ["namespace :v1, module: :api do\n root 'photos#index'\n end", "Api.PhotosController.index"],
  ["scope module: :api do\n get 'x' => 'photos#search'\n end", "Api.PhotosController.search"],
  ["resources :photos, only: %i[] do\n member do\n post 'mark-seen'\n end\n end", "PhotosController.mark_seen"],
  ["resources :photos, only: %i[] do\n get '' => :search\n end", "PhotosController.search"],
  ["controller :photos do\n get 'find', action: :search\n end", "PhotosController.search"],
  ["scope controller: 'albums', action: 'index' do\n get 'photos/search'\n end", "AlbumsController.index"],
  ["get 'api/photos/search'", "Api.PhotosController.search"],
  ["get 'photos/search', to: redirect('/')", null],
])("Rails sends %j to %s", async (route, handler) => {
  await using system = openSystem({
    app: `=== config/routes.rb\nRails.application.routes.draw do\n${route}\nend\n${CONTROLLERS}`,
  });
  const { fields, rows } = await system.endpoints({ kind: "http", role: "server" });
  expect(rows.map((row) => row[fields.indexOf("symbol")])).toEqual([handler]);
});

test("Rails' paths follow singular resources, blocks after options and marked parameters, but no controller's head", async () => {
  const sketch = `
=== config/routes.rb
Rails.application.routes.draw do
  resource :activity, only: [] do
    get :popular, on: :collection
    collection do
      get :latest
    end
  end
  resources :versions, only: [], format: true do
    get :files
  end
  get "/~:user/threads" => "threads#index"
end
=== app/controllers/pages_controller.rb
class PagesController < Base
  include Rails.application.routes.url_helpers
  def show
    head :forbidden
  end
end
`;
  expect(await namesIn("server", sketch)).toEqual([
    "GET /activity/latest",
    "GET /activity/popular",
    "GET /versions/{}/files",
    "GET /{}/threads",
  ]);
});
